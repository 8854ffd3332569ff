-- The one membership function: the lists in which the caller has at least this role. Every policy on a list's data
-- goes through it. It reads `members` with its owner's rights, so no policy on that table can widen it.
-- A personal token may narrow it to one list, or to viewing.
create or replace function duebook.my_list_ids(least_role text) returns setof text
language plpgsql stable security definer rows 10 set search_path = '' set enable_bitmapscan = off as $$
declare
  me uuid := duebook.me();
  only_list text := nullif(current_setting('duebook.token_list', true), '');
  may_write boolean := (current_setting('duebook.token_access', true) = 'read') is not true;
begin
  return query
  select list_id from duebook.members
  where user_id = me and (least_role = 'viewer' or (may_write and role in ('owner', least_role)))
    and coalesce(list_id = only_list, true);
end $$;

grant execute on function duebook.my_list_ids to authenticated;
