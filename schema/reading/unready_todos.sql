-- The todos that are not ready though open: not started, blocked or claimed, themselves or through a parent;
-- or with an open subtask.
create or replace function duebook.unready_todos(list_ids text[], today date, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.on_hold_todos(list_ids, today) || duebook.blocked_todos(list_ids) || duebook.with_subtasks(array(
    select id from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and claimed_until > clock)
  ) || array_remove(array(
    -- `or someday` rules out todos_by_parent, which has everybody's subtasks, and still fits todos_with_plans.
    select distinct parent_id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and (parent_id is not null or someday)), null);
end $$;

grant execute on function duebook.unready_todos to authenticated;
