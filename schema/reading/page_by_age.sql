-- The most recently added first.
create or replace function duebook.page_by_age(
  filter jsonb, scope duebook.todo_scope, bookmark jsonb, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  after_added timestamptz := coalesce(bookmark ->> 'added_at', 'infinity');
  after_position bigint := coalesce(bookmark ->> 'position', '0');
  page duebook.todo_page;
begin
  with matches as materialized (select id, added_at, position from duebook.matching_todos(filter, scope, clock))
  select count(*), array(
    select id from matches where (added_at, position) < (after_added, after_position)
    order by added_at desc, position desc limit size)
  into page.total, page.ids from matches;
  return page;
end $$;

grant execute on function duebook.page_by_age to authenticated;
