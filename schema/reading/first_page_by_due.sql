-- The commonest page, as page_by_due would give it, from the tops of ordered indexes and the lists' counters.
-- So it costs what it returns, however many todos there are.
create or replace function duebook.first_page_by_due(scope duebook.todo_scope, size integer) returns duebook.todo_page
language plpgsql stable set search_path = '' set enable_bitmapscan = off as $$
declare
  zone text := current_setting('duebook.timezone');
  page duebook.todo_page;
  closed_ids text[];
begin
  page.ids := array(
    with days as (
      select t.* from unnest(scope.list_ids) list(id), lateral (
        select id, due_on, due_at, priority, position from duebook.todos
        where list_id = list.id and open_until = 'infinity' and due_at is null
        order by due_at, due_on, priority, position limit size) t
      order by due_on, priority, position limit size)
    select id from (
      select * from days
      union all
      -- Once the days fill the page, no time from the last one's midnight on can get in.
      select t.* from unnest(scope.list_ids) list(id), lateral (
        select id, due_on, due_at, priority, position from duebook.todos
        where list_id = list.id and open_until = 'infinity'
          and due_at < (select coalesce((select due_on from days offset size - 1)::timestamp at time zone zone, 'infinity'))
        order by due_at, due_on, priority, position limit size) t) tops
    order by coalesce(due_at, due_on::timestamp at time zone zone), due_at nulls first, priority, position limit size);
  page.total := 0;
  if scope.open_from < 'infinity' then
    closed_ids := array(
      select id from duebook.todos
      where list_id = any (scope.list_ids) and open_until >= scope.open_from and open_until < 'infinity'
      order by open_until desc, position);
    if closed_ids <> '{}' then
      page.total := cardinality(closed_ids);
      page.last_completion := (select open_until from duebook.todos where id = closed_ids[1]);
      page.ids := (page.ids || closed_ids)[:size];
    end if;
  end if;
  page.total := page.total + coalesce(scope.open_count, 0);
  return page;
end $$;

grant execute on function duebook.first_page_by_due to authenticated;
