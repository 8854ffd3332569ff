-- The visible parts of the newest changes. For one todo, only what happened to it.
create or replace function duebook.read_changes(request jsonb) returns json
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  clock timestamptz := current_setting('duebook.now');
  zone text := current_setting('duebook.timezone');
  since timestamptz := duebook.day(request -> 'since', (clock at time zone zone)::date)::timestamp at time zone zone;
  scope duebook.scope := duebook.scope_of(request -> 'filter', clock);
  todo text := request ->> 'todo_id';
  before_position bigint := request ->> 'before';
begin
  return (
    with matches as not materialized (
      select * from duebook.recent_changes
      where (not request -> 'filter' ? 'list_key' or list_id = any (scope.list_ids))
        and (since is null or made_at >= since)
        and (todo is null or before ? todo or after ? todo)
        and (before_position is null or position < before_position)
    ), newest as (
      select distinct made_at, position from matches order by position desc limit (request -> 'limit')::integer
    )
    select json_build_object(
      'lists', scope.lists,
      'todo_title', (select title from duebook.todos where id = todo),
      'parts', coalesce(json_agg(part order by position desc), '[]'))
    from newest, lateral (
      select id, list_id, position as place, made_at, author_id, action, undoes, reverts, parts, summary,
        duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone,
        case when before ? todo then jsonb_build_object(todo, before -> todo) else '{}' end as before,
        case when after ? todo then jsonb_build_object(todo, after -> todo) else '{}' end as after
      from matches where made_at = newest.made_at and position = newest.position) part);
end $$;

grant execute on function duebook.read_changes to authenticated;
