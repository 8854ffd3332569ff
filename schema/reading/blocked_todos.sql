-- The open todos that wait for another open one, and their subtasks.
create or replace function duebook.blocked_todos(list_ids text[]) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.with_subtasks(array(
    select t.id from duebook.todos t
    where t.list_id = any (list_ids) and t.open_until = 'infinity' and t.blocked_by <> '{}'
      and 'infinity' = (select max(open_until) from (select open_until from duebook.todos where id = any (t.blocked_by)) blockers
        having count(*) > 0)));  -- the count keeps max() from being answered by a scan of another index
end $$;

grant execute on function duebook.blocked_todos to authenticated;
