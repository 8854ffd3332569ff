-- Whether an assistant's session can get no more tokens. For functions that run with their owner's rights.
create or replace function duebook.is_cut_off(session uuid) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return (select audience from duebook.session_audiences where session_id = session) is distinct from (select audience from duebook.deployment)
    -- A replayed refresh token revokes the whole family. Auth's newer kind is a counter on the session.
    or ((select bool_and(revoked) from auth.refresh_tokens where session_id = session) is true
      and (select to_jsonb(s) ->> 'refresh_token_counter' from auth.sessions s where id = session) is null);
end $$;
