-- What a client's write says besides the todo's own fields. db/caldav.py's `SavedResource` explains the request.
create or replace function duebook.save_resource(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  own record;
  new_uid text := request ->> 'uid';
  new_name text := request ->> 'name';
  touched text[] := '{}';
begin
  select * into own from duebook.caldav_todos where id = request ->> 'todo_id';
  if not found then
    return 'null';  -- a todo in the trash may be hidden from the caller
  end if;
  if (own.uid, own.name) <> (new_uid, new_name) then
    -- Only what is gone can still have that name.
    perform duebook.name_resource(id, fresh, fresh || '.ics')
    from (select id, gen_random_uuid()::text as fresh from duebook.resources_called(array[new_name], null)
      where list_id = own.list_id and id <> own.id offset 0) namesakes;
    if not (request -> 'is_new')::boolean then
      perform duebook.add_resource_tombstone(own.id);
      touched := duebook.with_subtasks(array[own.id]);
    end if;
  end if;
  insert into duebook.caldav_resources values (own.id, new_uid, new_name, request ->> 'awaited_parent')
  on conflict (todo_id) do update
  set uid = new_uid, name = new_name, awaited_parent = excluded.awaited_parent, cleared_completion = null;
  update duebook.caldav_resources set awaited_parent = null
  where awaited_parent = new_uid and (select parent_id from duebook.todos where id = todo_id) = own.id;

  if request -> 'extras' = '{}' then
    delete from duebook.caldav_extras where todo_id = own.id;
  else
    perform duebook.save_extras(request);
  end if;
  -- The client gets no ETag, and must hear of the todo at its next sync even if no field has changed.
  if not (request -> 'is_new')::boolean then
    update duebook.todos set revision = revision where id = any (touched || own.id);
  end if;
  return 'null';
end $$;

grant execute on function duebook.save_resource to authenticated;
