-- All the resources that a write may concern, read under their lists' locks: those of its name, UID and parent, the
-- subtasks that wait for it, and the occurrences that it may be a completed copy of.
create or replace function duebook.lock_resources(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  own_uid text := request ->> 'uid';
  own_names text[] := array[request ->> 'name'];
  copied_title text := request ->> 'copied_title';
  lists text[];
  ids text[];
begin
  lists := array(
    select list union select list_id from duebook.resources_called('{}', own_uid)
    where list_id in (select duebook.my_list_ids('editor')) order by 1);
  perform duebook.lock_lists(jsonb_build_object('list_ids', lists));
  ids := array(select id from duebook.resources_called(own_names, own_uid) where list_id = any (lists));
  if own_uid is not null then
    ids := ids || array(select todo_id from duebook.caldav_resources where awaited_parent = own_uid);
  end if;
  if request ->> 'parent_uid' is not null then
    ids := ids || array(select id from duebook.resources_called('{}', request ->> 'parent_uid'));
  end if;
  if copied_title is not null then
    ids := ids || array(
      select id from duebook.todos where title = copied_title and open_until = 'infinity' and repeat is not null
      union all
      select id from duebook.todos
      where list_id = list and open_until < 'infinity' and title || '' = copied_title and next_id is not null
        and open_until > current_setting('duebook.now')::timestamptz - interval '30 days');
  end if;
  if ids = '{}' then  -- as for most new todos
    return '[]';
  end if;
  ids := array(select id from (select id, list_id from duebook.todos where id = any (ids) offset 0) t where list_id = any (lists));
  return duebook.resources_json(ids, true);
end $$;

grant execute on function duebook.lock_resources to authenticated;
