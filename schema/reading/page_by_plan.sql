-- The lists' own order: by list, then by section, then by rank, with subtasks under their parents.
-- A todo's place is its list's key and a path of numbers: its section's place, then the rank and position of each
-- todo from the top down to itself.
create or replace function duebook.page_by_plan(
  filter jsonb, scope duebook.todo_scope, bookmark jsonb, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  list_keys jsonb := (
    select jsonb_object_agg(l ->> 'id', case when (l ->> 'inbox')::boolean then '' else concat(l ->> 'name_key', ' ', l ->> 'id') end)
    from json_array_elements(scope.lists) l);
  section_places jsonb := (
    select jsonb_object_agg(l ->> 'id', (
      select jsonb_object_agg(name, place) from json_array_elements_text(l -> 'sections') with ordinality s(name, place)))
    from json_array_elements(scope.lists) l);
  after_list text := coalesce(bookmark #>> '{place,0}', '');
  after_path numeric[] := array(select jsonb_array_elements_text(bookmark #> '{place,1}'));
  page duebook.todo_page;
begin
  with recursive climbing(id, list_id, above, section, path) as (
    select id, list_id, parent_id, section, array[coalesce(rank, position), position]
    from duebook.matching_todos(filter, scope, clock)
    union all
    -- `offset 0` keeps this one look-up by id for each row, whatever the statistics say.
    select c.id, c.list_id, parent.parent_id collate "default", parent.section,
      array[coalesce(parent.rank, parent.position), parent.position] || c.path
    from climbing c left join lateral (select * from duebook.todos where id = c.above offset 0) parent on true
    where c.above is not null and cardinality(c.path) < 40
  ), placed as materialized (
    select id, coalesce(list_keys ->> list_id, list_id) collate "C" as list_key,
      coalesce((section_places -> list_id -> section)::numeric, 0) || path as path
    from climbing where above is null
  )
  select (select count(*) from placed), coalesce(array_agg(id), '{}'), json_agg(json_build_array(list_key, path))
  into page.total, page.ids, page.places
  from (select * from placed where (list_key, path) > (after_list, after_path) order by list_key, path limit size) next;
  return page;
end $$;

grant execute on function duebook.page_by_plan to authenticated;
