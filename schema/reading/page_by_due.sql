-- On the agenda, the caller's order of Today goes before all else.
-- Open todos by due (days before times), priority and order added; then closed ones, newest first.
-- Only the completions that the first page saw count for the order, so a todo completed meanwhile keeps its place.
create or replace function duebook.page_by_due(
  filter jsonb, scope duebook.todo_scope, bookmark jsonb, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  closed_until timestamptz := coalesce(bookmark ->> 'closed_until', '9999-01-01');
  planned bigint[] := case when filter ? 'started' and filter @? '$.days.*.dated_to' then (duebook.day_order(clock)).positions end;
  page duebook.todo_page;
begin
  -- The bookmark is a row without an id, so that it gets its sort key in the same way.
  with keyed as materialized (
    select id, closed_at, closed_at is not null as closed, position,
      coalesce(array_position(planned, position), 2147483647) as place,
      coalesce(-date_part('epoch', closed_at), date_part('epoch', coalesce(due_at, due_on::timestamp at time zone zone)),
        'infinity') as moment,
      closed_at is null and due_at is not null as timed,
      coalesce(case when closed_at is null then priority end, 'none') as priority
    from (
      select id, case when open_until <= closed_until then closed_at end as closed_at, due_on, due_at, priority, position
      from duebook.matching_todos(filter, scope, clock)
      union all
      select null, * from jsonb_to_record(bookmark)
        as (closed_at timestamptz, due_on date, due_at timestamptz, priority duebook.priority, position bigint)
      where bookmark is not null) matches
  )
  select count(id), max(closed_at), array(
    select id from keyed
    where bookmark is null or (closed, place, moment, timed, priority, position) >
      (select closed, place, moment, timed, priority, position from keyed where id is null)
    order by closed, place, moment, timed, priority, position limit size)
  into page.total, page.last_completion, page.ids from keyed;
  return page;
end $$;

grant execute on function duebook.page_by_due to authenticated;
