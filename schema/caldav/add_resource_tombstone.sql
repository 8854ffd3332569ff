-- For a resource that is about to get another name in the same list.
create or replace function duebook.add_resource_tombstone(renamed_id text) returns void
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.tombstones (list_id, todo_id, resource_name)
  select list_id, id, name from duebook.caldav_todos where id = renamed_id and list_id in (select duebook.my_list_ids('editor'));
end $$;

grant execute on function duebook.add_resource_tombstone to authenticated;
