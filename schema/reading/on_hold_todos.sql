-- The open todos whose start has not come, their subtasks, and those of lists whose start has not come.
create or replace function duebook.on_hold_todos(list_ids text[], today date) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.with_subtasks(array(
    select id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and (start > today or someday))
  ) || array(
    select id from duebook.todos where open_until = 'infinity'
      and list_id = any (array(select id from duebook.lists where id = any (list_ids) and (start > today or someday))));
end $$;

grant execute on function duebook.on_hold_todos to authenticated;
