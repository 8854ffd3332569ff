-- Its count of subtasks has changed. Delta sync finds a subtask's present parent by itself, but not a former one.
create or replace function duebook.raise_old_parents_revision() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.todos set revision = nextval('duebook.positions') where id = old.parent_id;
  return null;
end $$;
