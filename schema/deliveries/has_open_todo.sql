-- Whether any of these todos is open. `exists` might read any index in the hope of an early match.
create or replace function duebook.has_open_todo(ids text[]) returns boolean language sql stable set search_path = '' as $$
  select count(*) > 0 from duebook.todos where id = any (ids) and (open_until = 'infinity') is true
$$;
