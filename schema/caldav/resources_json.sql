-- These todos as db/caldav.py's `Resource`.
create or replace function duebook.resources_json(ids text[], with_versions boolean) returns json
language plpgsql stable set search_path = '' as $$
declare
  oldest_trash timestamptz := current_setting('duebook.now')::timestamptz - interval '30 days';
begin
  return (
    select coalesce(json_agg(json_strip_nulls(json_build_object(
      'todo', t, 'uid', r.uid, 'name', r.name, 'is_gone', r.is_gone,
      'parent_uid', coalesce((select uid from duebook.caldav_resources where todo_id = t.parent_id), t.parent_id, r.awaited_parent),
      'extras', (select items from duebook.caldav_extras where todo_id = t.id),
      'version', case when with_versions then (select to_json(v) from duebook.caldav_versions v where todo_id = t.id) end
    )) order by t.position), '[]')
    from (select :loaded_columns, notes from duebook.todos where id = any (ids) and (trashed_at < oldest_trash) is not true) t,
      lateral (select * from duebook.caldav_todos where id = t.id offset 0) r);
end $$;

grant execute on function duebook.resources_json to authenticated;
