-- These todos and all above them.
create or replace function duebook.with_parents(ids text[]) returns text[] language plpgsql stable set search_path = '' as $$
declare
  level text[] := ids;
begin
  -- Subtasks nest five deep; the bound only makes sure that this ends.
  for depth in 1..20 loop
    exit when level = '{}';
    -- With `parent_id is not null`, a plan made while there were few subtasks would read everybody's.
    level := array_remove(array(select distinct parent_id from duebook.todos where id = any (level)), null);
    ids := ids || level;
  end loop;
  return ids;
end $$;

grant execute on function duebook.with_parents to authenticated;
