-- A list's resources: those with these `names`, those changed `since` a revision, or all. Of more than `most`, the open
-- and the latest closed. With `since`, also the names that have gone.
create or replace function duebook.read_resources(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  since bigint := request ->> 'since';
  ids text[];
  gone text[] := '{}';
begin
  if request ->> 'names' is not null then
    ids := array(
      select id from duebook.resources_called(array(select jsonb_array_elements_text(request -> 'names')), null) where list_id = list);
  elsif since is null then
    ids := array(
      select id from duebook.todos where list_id = list and open_until > '-infinity'
      order by open_until desc limit (request -> 'most')::integer);
  else
    ids := array(select id from duebook.todos where list_id = list and revision > since limit (request -> 'most')::integer + 1);
    -- A member hears of nothing that left before they joined.
    if cardinality(ids) > (request -> 'most')::integer or since < (duebook.my_joining_positions() -> list)::bigint
      or since < (select forgotten_revision from duebook.lists where id = list)
    then
      return '{"is_too_old": true}';
    end if;
    -- A parent's start decides whether a subtask's alarms are shown.
    ids := array(select unnest(ids) union select id from duebook.todos
      where id = any ((select duebook.with_subtasks(ids))::text[]) and (list_id = list and open_until = 'infinity') is true
        and (due_at is not null or remind is not null));
    gone := array(
      select coalesce(resource_name, todo_id || '.ics') from duebook.tombstones where list_id = list and revision > since
      union select name from duebook.caldav_todos where id = any (ids) and is_gone);
    gone := array(select unnest(gone) except select name from duebook.resources_called(gone, null) where list_id = list and not is_gone);
  end if;
  if (select sum(bytes) from duebook.todos where id = any (ids)) > (request -> 'most_bytes')::bigint then
    return '{"is_too_large": true}';
  end if;
  return json_build_object('resources', duebook.resources_json(ids, false), 'gone', gone);
end $$;

grant execute on function duebook.read_resources to authenticated;
