-- The sections of these lists, in order. A section is the todos that name it, so it lasts while one of them does.
create or replace function duebook.sections_of(list_ids text[]) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(s order by s.rank), '[]') from (
      select list_id, min(section) as name, min(section_rank) as rank,
        count(*) filter (where open_until = 'infinity') as open, bool_and(trashed_at is not null) as in_trash
      from duebook.todos where list_id = any (list_ids) and section is not null group by list_id, section_key) s);
end $$;

grant execute on function duebook.sections_of to authenticated;
