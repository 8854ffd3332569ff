-- The open todos whose due or deadline has passed, unless they are hidden. domain/overdue.py has the same rule.
create or replace function duebook.overdue_todos(list_ids text[], today date, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return array(
    select duebook.dated_todos(list_ids, today - 1, clock, null) except select unnest(duebook.hidden_todos(list_ids, today)));
end $$;

grant execute on function duebook.overdue_todos to authenticated;
