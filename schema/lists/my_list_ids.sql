-- The one membership function: the lists in which the caller has at least this role. Every policy on a list's data
-- goes through it. It reads `members` with its owner's rights, so no policy on that table can widen it.
create or replace function duebook.my_list_ids(least_role text) returns setof text
language plpgsql stable security definer rows 10 set search_path = '' set enable_bitmapscan = off as $$
declare
  me uuid := duebook.me();
begin
  return query
  select list_id from duebook.members
  where user_id = me and (role in ('owner', least_role) or least_role = 'viewer');
end $$;

grant execute on function duebook.my_list_ids to authenticated;
