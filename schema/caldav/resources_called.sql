-- The todos, of any list, that have one of these names or this UID.
create or replace function duebook.resources_called(names text[], wanted_uid text)
returns table (id text, list_id text, name text, is_gone boolean) language plpgsql stable rows 2 set search_path = '' as $$
#variable_conflict use_column
declare
  ids text[] := array(
    select todo_id from duebook.caldav_resources where name = any (names)
    union all select todo_id from duebook.caldav_resources where uid = wanted_uid
    union all select left(name, -4) from unnest(names) name) || wanted_uid;
begin
  return query select t.id, t.list_id, t.name, t.is_gone from (select * from duebook.caldav_todos where id = any (ids) offset 0) t
  where t.name in (select unnest(names)) or t.uid = wanted_uid;
end $$;

grant execute on function duebook.resources_called to authenticated;
