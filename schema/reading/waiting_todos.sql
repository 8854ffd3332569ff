-- The open todos whose start has not come, and their subtasks, which wait with them.
create or replace function duebook.waiting_todos(list_ids text[], today date) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.with_subtasks(array(
    select id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and (start > today or someday)));
end $$;

grant execute on function duebook.waiting_todos to authenticated;
