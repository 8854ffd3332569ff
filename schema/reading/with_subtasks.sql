-- These todos and all below them.
create or replace function duebook.with_subtasks(ids text[]) returns text[] language plpgsql stable set search_path = '' as $$
declare
  level text[] := ids;
begin
  -- Subtasks nest five deep; the bound only makes sure that this ends.
  for depth in 1..20 loop
    exit when level = '{}';
    level := array(select id from duebook.todos where parent_id = any (level));
    ids := ids || level;
  end loop;
  return ids;
end $$;

grant execute on function duebook.with_subtasks to authenticated;
