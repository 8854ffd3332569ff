-- One row if the token works now. For functions that run with their owner's rights.
create or replace function duebook.live_token(token uuid) returns setof duebook.personal_tokens
language plpgsql stable rows 1 set search_path = '' as $$
begin
  return query select t.* from duebook.personal_tokens t, duebook.active_user(t.user_id)
  where t.id = token and duebook.token_state(t.expires_at, t.user_id, t.list_id) = 'live';
end $$;
