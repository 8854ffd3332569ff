-- Ends one of the caller's connections, named by its own id or its session's, whether or not its code was exchanged.
create or replace function duebook.disconnect_assistant(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  wanted uuid := request ->> 'id';
  ended duebook.connections;
  waiting_client uuid;
  connected_client uuid;
begin
  perform duebook.require_right('account');
  -- An exchange that is under way now finds no code in `link_assistant_session`, and ends its own session.
  update duebook.connections set code_hash = null where id = wanted and user_id = duebook.me() returning * into ended;
  delete from auth.oauth_authorizations where authorization_id = ended.authorization_id and user_id = duebook.me()
  returning client_id into waiting_client;
  delete from auth.sessions
  where id = coalesce(ended.session_id, wanted) and user_id = duebook.me() and oauth_client_id is not null
  returning oauth_client_id into connected_client;

  -- With the client's last connection goes Auth's record that the user trusts it.
  delete from auth.oauth_consents consent
  where user_id = duebook.me() and client_id in (waiting_client, connected_client)
    and not exists (select from auth.sessions where user_id = consent.user_id and oauth_client_id = consent.client_id)
    and not exists (
      select from duebook.connections c join auth.oauth_authorizations approved using (authorization_id, user_id)
      where c.user_id = consent.user_id and approved.client_id = consent.client_id and approved.expires_at > now());
  return 'null';
end $$;

grant execute on function duebook.disconnect_assistant to authenticated;
