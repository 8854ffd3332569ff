-- Whether this is a live session of the user, and no assistant's. For functions that run with their owner's rights.
create or replace function duebook.is_browser_session(session uuid, owner uuid) returns boolean
language plpgsql stable set search_path = '' as $$
begin
  return exists (
    select from auth.sessions
    where id = session and (user_id = owner) is true and oauth_client_id is null and (not_after is null or not_after > now()));
end $$;
