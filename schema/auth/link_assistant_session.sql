-- Ties a new session to the Allow that it came of. False if that was disconnected meanwhile, which ends the session.
create or replace function duebook.link_assistant_session(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  session uuid := request ->> 'session_id';
begin
  update duebook.connections set session_id = session, code_hash = null where code_hash = request ->> 'code_hash';
  if found then
    return 'true';
  end if;
  delete from auth.sessions where id = session and oauth_client_id is not null;
  return 'false';
end $$;

grant execute on function duebook.link_assistant_session to duebook_server;
