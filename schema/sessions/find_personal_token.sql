-- The caller whom a live token stands for, or null.
create or replace function duebook.find_personal_token(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
begin
  return (
    select json_build_object(
      'user_id', t.user_id, 'token_id', t.id, 'email', coalesce(u.confirmed_email, ''), 'read_only', t.read_only, 'list_id', t.list_id)
    from duebook.personal_tokens stored, duebook.live_token(stored.id) t, duebook.active_user(t.user_id) u
    where stored.secret_hash = decode(request ->> 'secret_hash', 'hex'));
end $$;

grant execute on function duebook.find_personal_token to duebook_server;
