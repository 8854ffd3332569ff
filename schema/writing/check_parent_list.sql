-- A subtask is in its parent's list. This runs at commit, as a change may move a family in several statements.
create or replace function duebook.check_parent_list() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  todo record;
begin
  select list_id, parent_id into todo from duebook.todos where id = new.id;
  if tg_op = 'UPDATE' then
    -- Trash that the mover could not see stays behind.
    update duebook.todos set parent_id = null where parent_id = new.id and list_id <> todo.list_id and (trashed_at is not null) is true;
  end if;
  if todo.list_id <> (select list_id from duebook.todos where id = todo.parent_id)
    or todo.list_id <> any (array(select list_id from duebook.todos where parent_id = new.id))
  then
    raise check_violation using message = 'A subtask must be in the list of its parent.';
  end if;
  return null;
end $$;
