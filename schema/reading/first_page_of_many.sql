-- The first page of `ready`, `overdue` or the agenda as page_by_due would give it, without its look at every todo.
-- An ordinary todo is ready if it is open, and is overdue or on the agenda by its due alone, so indexes can count
-- those. Only the exceptions, and the first few in order, go through the filter. Null for any other filter.
create or replace function duebook.first_page_of_many(filter jsonb, scope duebook.todo_scope, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  days jsonb := filter -> 'days' -> today::text;
  conditions jsonb := filter - '{status,list,list_id}'::text[];
  last_day date;
  midnight timestamptz;
  candidates text[];
  ordinary bigint := scope.open_count;
  page duebook.todo_page;
begin
  if conditions = '{"ready": true}' then
    candidates := duebook.unready_todos(scope.list_ids, today, clock);
  elsif conditions = '{"overdue": true}' then
    last_day := today - 1;
  elsif conditions - 'days' = '{"started": true}' and days - 'dated_to' = '{}' and filter ->> 'status' = 'open' then
    last_day := days ->> 'dated_to';
  else
    return null;
  end if;

  if last_day is not null then
    midnight := (last_day + 1)::timestamp at time zone zone;
    candidates := duebook.waiting_todos(scope.list_ids, today) || array(
      select id from duebook.todos
      where list_id = any (scope.list_ids) and open_until = 'infinity' and (deadline <= last_day or start = today)
      union all
      select id from duebook.todos
      where list_id = any (scope.list_ids) and open_until = 'infinity' and due_at >= midnight and due_at < clock);
    ordinary := (
      select count(*) from duebook.todos
      where list_id = any (scope.list_ids) and open_until = 'infinity' and due_at is null and due_on <= last_day
    ) + (
      select count(*) from duebook.todos
      where list_id = any (scope.list_ids) and open_until = 'infinity' and due_at < midnight);
  end if;
  if cardinality(candidates) > scope.open_count / 4 then
    return null;  -- too many to be exceptions
  end if;

  scope.open_from := 'infinity';
  candidates := candidates || (duebook.first_page_by_due(scope, size + cardinality(candidates))).ids;
  page := duebook.page_by_due(filter || jsonb_build_object('ids', candidates), scope, null, size, clock);
  -- `is true` leaves the ids as the only condition that an index can serve.
  page.total := page.total + ordinary - (
    select count(*) from duebook.todos
    where id = any (candidates)
      and (open_until = 'infinity' and (last_day is null or due_on <= last_day or due_at < midnight)) is true);
  return page;
end $$;

grant execute on function duebook.first_page_of_many to authenticated;
