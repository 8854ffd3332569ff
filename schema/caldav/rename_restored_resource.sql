-- A member who could not see a todo in the trash may have given its name or UID to another. It comes back under others.
create or replace function duebook.rename_restored_resource() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if exists (
    select from (select * from duebook.caldav_todos where id = old.id offset 0) own,
      duebook.resources_called(array[own.name], own.uid) other
    where other.list_id = old.list_id and other.id <> old.id and not other.is_gone)
  then
    perform duebook.name_resource(old.id, fresh, fresh || '.ics') from cast(gen_random_uuid() as text) fresh;
  end if;
  return new;
end $$;
