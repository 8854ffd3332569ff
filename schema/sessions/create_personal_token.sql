-- False if the caller has the `most` already. Only a person's own session makes one: no assistant's, and no token.
create or replace function duebook.create_personal_token(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
begin
  if not duebook.is_browser_session(nullif(current_setting('duebook.credential', true), '')::uuid, me)
    or request ->> 'list_id' not in (select duebook.my_list_ids('viewer'))
  then
    raise insufficient_privilege;
  end if;
  if (select count(*) from duebook.personal_tokens where user_id = me) >= (request -> 'most')::integer then
    return 'false';
  end if;
  insert into duebook.personal_tokens (user_id, name, secret_hash, read_only, list_id, expires_at)
  values (
    me, request ->> 'name', decode(request ->> 'secret_hash', 'hex'), (request -> 'read_only')::boolean, request ->> 'list_id',
    now() + make_interval(days => (request ->> 'days')::integer));
  return 'true';
end $$;

grant execute on function duebook.create_personal_token to authenticated;
