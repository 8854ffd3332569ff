-- The recent changes that took a section from one of these lists, oldest first: the sections before and after, and
-- each pair of an old and a new section between which the change moved a todo.
create or replace function duebook.read_section_changes(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  list_ids text[] := array(select jsonb_array_elements_text(request -> 'list_ids'));
begin
  return (
    select coalesce(json_agg(json_build_object('list_id', list_id, 'before', was, 'after', now, 'moves', (
        select coalesce(jsonb_agg(distinct jsonb_build_array(value -> 'section', after -> key -> 'section')), '[]')
        from jsonb_each(before) where value ->> 'section' is not null and after -> key ? 'section')
      ) order by made_at, position), '[]')
    from duebook.recent_changes, lateral (
      select before -> ('list ' || list_id) -> 'sections' as was, after -> ('list ' || list_id) -> 'sections' as now) sections
    where list_id = any (list_ids) and not was <@ now);
end $$;

grant execute on function duebook.read_section_changes to authenticated;
