-- A new todo's resource and first version, where no other resource has its name or waits for it.
create or replace function duebook.add_resource(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  resource jsonb := request -> 'resource';
  version jsonb := request -> 'version';
begin
  insert into duebook.caldav_resources
  values (resource ->> 'todo_id', resource ->> 'uid', resource ->> 'name', resource ->> 'awaited_parent');
  insert into duebook.caldav_versions
  values (resource ->> 'todo_id', current_setting('duebook.credential')::uuid, version ->> 'stamp', version ->> 'written_over');
  if resource -> 'extras' <> '{}' then
    perform duebook.save_extras(resource);
  end if;
  return 'null';
end $$;

grant execute on function duebook.add_resource to authenticated;
