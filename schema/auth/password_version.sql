-- Changes when the password does, and tells nothing of it: the hash that it digests holds a salt.
create or replace function duebook.password_version(request jsonb) returns json
language sql stable security definer set search_path = '' as $$
  select to_json(left(md5(coalesce(string_agg(encrypted_password, '' order by id), '')), 12)) from auth.users
  -- As Auth's own index has it.
  where instance_id = '00000000-0000-0000-0000-000000000000' and lower(email) = request ->> 'email'
$$;

grant execute on function duebook.password_version to duebook_server;
