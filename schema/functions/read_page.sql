-- One page: open first, then by due, priority and order added.
-- Only the completions that the first page saw count for the order, so a todo completed meanwhile keeps its place.
create or replace function duebook.read_page(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  filter jsonb := request -> 'filter';
  bookmark jsonb := request -> 'after';
  as_of timestamptz := coalesce(bookmark ->> 'as_of', current_setting('duebook.now'));
  zone text := current_setting('duebook.timezone');
  scope duebook.scope := duebook.scope_of(filter, as_of);
  narrowed boolean := filter - '{status,list_key}'::text[] <> '{}' or scope.open_from = '-infinity';
  notes_length integer := request -> 'notes_length';
  page_size integer := request -> 'limit';
  closed_until timestamptz := coalesce(bookmark ->> 'closed_until', '9999-01-01');
  last_completion timestamptz;
  after_closed boolean := bookmark ->> 'closed';
  after_due timestamp := coalesce((bookmark ->> 'due_at')::timestamptz at time zone zone, (bookmark ->> 'due_on')::date, 'infinity');
  after_priority duebook.priority := coalesce(bookmark ->> 'priority', 'none');
  after_position bigint := bookmark ->> 'position';
  total bigint;
  page_ids text[];
  page json;
  progress json;
begin
  with matches as materialized (
    select id, open_until, open_until <= closed_until as closed, coalesce(due_at at time zone zone, due_on, 'infinity') as due,
      coalesce(priority, 'none') as priority, position
    from (
      select id, open_until, due_on, due_at, priority, position from duebook.todos
      where not narrowed and list_id = any (scope.list_ids) and open_until between scope.open_from and scope.open_to
      union all
      select * from duebook.matching(filter, scope, as_of) where narrowed) either
  )
  select count(*), greatest(max(open_until) filter (where closed), '2000-01-01 UTC'), array(
    select id from matches
    where after_position is null or (closed, due, priority, position) > (after_closed, after_due, after_priority, after_position)
    order by closed, due, priority, position limit page_size)
  into total, last_completion, page_ids from matches;

  if (request -> 'count_subtasks')::boolean then
    select json_object_agg(parent_id, array[done, subtasks]) into progress
    from (
      select parent_id, count(completed_at) as done, count(*) as subtasks from duebook.todos
      where parent_id = any (page_ids) and trashed_at is null group by parent_id) counted;
  end if;

  select json_agg(shown) into page
  from (
    select id, list_id, position, title, due_on, due_at, deadline, start, priority, tags, left(notes, notes_length) as notes,
      repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at
    from duebook.todos where id = any (page_ids)) shown;
  return json_build_object(
    'total', total, 'lists', scope.lists, 'ids', page_ids, 'todos', coalesce(page, '[]'), 'progress', progress,
    'last_completion', last_completion);
end $$;

grant execute on function duebook.read_page to authenticated;
