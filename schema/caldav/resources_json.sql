-- These todos as db/caldav.py's `Resource`.
create or replace function duebook.resources_json(ids text[], with_versions boolean) returns json
language plpgsql stable set search_path = '' as $$
declare
  oldest_trash timestamptz := current_setting('duebook.now')::timestamptz - interval '30 days';
  extras jsonb := (select jsonb_object_agg(todo_id, items) from duebook.caldav_extras where todo_id = any (ids));
begin
  return (
    select coalesce(json_agg(resource order by position), '[]') from (
      select t.todo, t.position, r.uid, r.name, r.is_gone,
        case when t.parent_id is null then r.awaited_parent
          else coalesce((select uid from duebook.caldav_resources where todo_id = t.parent_id), t.parent_id) end as parent_uid,
        case when t.parent_id is not null and t.has_alarm then (
          select max(case when someday then '9999-12-31' else start end) from duebook.todos
          where id = any ((select duebook.with_parents(array[t.parent_id]))::text[])) end as parents_start,
        coalesce(extras -> t.id, '{}') as extras,
        case when with_versions then (select to_json(v) from duebook.caldav_versions v where todo_id = t.id) end as version
      from (
        -- As in read_todos, a todo whose other columns are all blank leaves them out.
        select id, parent_id, position, due_at is not null or remind is not null as has_alarm,
          case when num_nonnulls(:unusual_values) = num_nonnulls(completed_at, completed_by)
            then (select to_json(usual) from (select :usual_columns, notes, completed_at, completed_by) usual)
            else (select to_json(whole) from (select :loaded_columns, notes) whole) end as todo
        from duebook.todos t where id = any (ids) and (trashed_at < oldest_trash) is not true) t,
        lateral (select * from duebook.caldav_todos where id = t.id offset 0) r) resource);
end $$;

grant execute on function duebook.resources_json to authenticated;
