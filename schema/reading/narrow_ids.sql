-- The ids that are in both arrays. A null `so_far` stands for all todos.
create or replace function duebook.narrow_ids(so_far text[], ids text[]) returns text[]
language plpgsql immutable set search_path = '' as $$
begin
  return case when so_far is null then ids else array(select unnest(so_far) intersect select unnest(ids)) end;
end $$;

grant execute on function duebook.narrow_ids to authenticated;
