-- Completions and logged minutes between two days, summed by what `by` needs. It is planned for each call, so that only
-- a report by tag reads the completed todos themselves: the others count in an index.
-- A todo is late if it was completed on a later day than its due or its deadline.
create or replace function duebook.read_report(request jsonb) returns json
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan set timezone = 'UTC' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  zone text := current_setting('duebook.timezone');
  days jsonb := request -> 'days' -> (clock at time zone zone)::date::text;
  first_day date := days ->> 'first';
  last_day date := days ->> 'last';
  begins timestamptz := first_day::timestamp at time zone zone;
  ends timestamptz := (last_day + 1)::timestamp at time zone zone;
  scope duebook.todo_scope := duebook.scope_for(request -> 'filter', clock);
  list_ids text[] := scope.list_ids;
  grouped text := request ->> 'by';
  with_people boolean := request -> 'with_people';
  sums json;
begin
  -- Until this function returns. A cast is quicker than `at time zone`, which looks the zone up for each row.
  perform set_config('timezone', zone, true);
  select json_agg(s) into sums from (
    select case when with_people or grouped = 'list' then list_id end as list_id, case when with_people then completed_by end as user_id,
      case when grouped = 'day' then open_until::date end as day, case when grouped = 'tag' then tags end as tags,
      count(*) as completed, 0 as spent, count(*) filter (where least(due_on, due_at::date, deadline) < open_until::date) as late
    from duebook.todos where list_id = any (list_ids) and open_until >= begins and open_until < ends and not cancelled
    group by 1, 2, 3, 4
    union all
    select list_id, author_id, case when grouped = 'day' then day end, case when grouped = 'tag' then tags end, 0, sum(minutes), 0
    from duebook.time_entries where list_id = any (list_ids) and day between first_day and last_day
    group by 1, 2, 3, 4) s;
  return json_build_object('lists', scope.lists, 'sums', coalesce(sums, '[]'),
    'never_shared', array(select id from duebook.lists where not shared));
end $$;

grant execute on function duebook.read_report to authenticated;
