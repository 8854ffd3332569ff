-- A todo that leaves a list leaves its name in a tombstone. If its new list has that name or UID, it takes others.
create or replace function duebook.release_resource_name() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  own duebook.caldav_resources;
begin
  select * into own from duebook.caldav_resources where todo_id = old.id;
  if found then  -- the list itself may be what is being deleted
    insert into duebook.tombstones (list_id, todo_id, resource_name) select id, old.id, own.name from duebook.lists where id = old.list_id;
  end if;
  if tg_op = 'DELETE' then
    return old;
  end if;
  if exists (
    select from duebook.resources_called(array[coalesce(own.name, old.id || '.ics')], coalesce(own.uid, old.id))
    where list_id = new.list_id)
  then
    perform duebook.name_resource(old.id, fresh, fresh || '.ics') from cast(gen_random_uuid() as text) fresh;
  end if;
  return new;
end $$;
