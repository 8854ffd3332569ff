-- Whether a token is live, and if not, why. One whose list was deleted works again when that is undone.
create or replace function duebook.token_state(expires_at timestamptz, holder uuid, list text) returns text
language plpgsql stable set search_path = '' as $$
begin
  if expires_at <= now() then
    return 'expired';
  elsif list is not null and not exists (
    select from duebook.members m join duebook.lists l on l.id = m.list_id
    where (m.user_id, m.list_id) = (holder, list) and l.deleted_at is null)
  then
    return 'list_gone';
  end if;
  return 'live';
end $$;

grant execute on function duebook.token_state to authenticated;
