-- The open todos that are due by `last_day` (or before `ends`, if they have a time), have their deadline by then, or
-- start on `starting`. Each part is a query of its own, so that each has its index.
create or replace function duebook.dated_todos(list_ids text[], last_day date, ends timestamptz, starting date)
returns setof text language plpgsql stable set search_path = '' as $$
begin
  return query
  select id collate "default" from duebook.todos
  where list_id = any (list_ids) and open_until = 'infinity' and due_at is null and due_on <= last_day
  union all
  select id collate "default" from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and due_at < ends
  union all
  select id collate "default" from duebook.todos
  where list_id = any (list_ids) and open_until = 'infinity' and (deadline <= last_day or start = starting);
end $$;

grant execute on function duebook.dated_todos to authenticated;
