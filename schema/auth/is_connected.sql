-- Whether an assistant could still call with this session. For functions that run with their owner's rights.
create or replace function duebook.is_connected(session uuid) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return exists (
    select from auth.sessions s, duebook.active_user(s.user_id)
    where s.id = session and (s.not_after is null or s.not_after > now()) and (s.oauth_client_id is null or (
      (select deleted_at is null from auth.oauth_clients where id = s.oauth_client_id) and not duebook.is_cut_off(session))));
end $$;
