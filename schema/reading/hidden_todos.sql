-- The todos that the agenda leaves out: those on hold, until their deadline has passed.
create or replace function duebook.hidden_todos(list_ids text[], today date) returns text[]
language plpgsql stable set search_path = '' as $$
declare
  on_hold text[] := duebook.on_hold_todos(list_ids, today);
begin
  return array(select id from duebook.todos where id = any (on_hold) and (deadline < today) is not true);
end $$;

grant execute on function duebook.hidden_todos to authenticated;
