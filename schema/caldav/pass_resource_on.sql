-- To a CalDAV client a series is one resource. So the next occurrence takes over its UID and name, whoever completed
-- it, and the closed one gets the next one's. Taking the completion back swaps them again.
create or replace function duebook.pass_resource_on() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  latest text := new.next_id;
begin
  if not (exists (select from duebook.caldav_resources where todo_id = new.id)
    or exists (select from duebook.caldav_versions where todo_id = new.id))
  then
    return null;  -- no client knows it
  end if;
  if old.next_id is not null then
    perform duebook.swap_resources(uid, todo_id) from duebook.caldav_resources
    where todo_id = any (duebook.with_subtasks(array[new.id]))
      and (select position from duebook.todos where id = uid) > (select position from duebook.todos where id = todo_id);
  end if;
  if latest is not null then
    for step in 1..1000 loop  -- one change may complete several occurrences
      exit when not exists (select from duebook.todos where id = latest and next_id is not null);
      latest := (select next_id from duebook.todos where id = latest);
    end loop;
    perform duebook.swap_resource_trees(new.id, latest);
  end if;
  update duebook.todos set revision = revision
  where id = any (duebook.with_subtasks(array[new.id, old.next_id, latest])) and list_id = new.list_id;
  return null;
end $$;
