-- Whether any of these todos is open.
create or replace function duebook.has_open_todo(ids text[]) returns boolean language sql stable set search_path = '' as $$
  select exists (select from duebook.todos where id = any (ids) and (open_until = 'infinity') is true)
$$;
