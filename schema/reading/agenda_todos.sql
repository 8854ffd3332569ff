-- The open todos on the agenda from today to `last_day`, overdue ones included. With `last_day` today, this is Today.
create or replace function duebook.agenda_todos(list_ids text[], today date, last_day date, last_day_ends timestamptz)
returns text[] language plpgsql stable set search_path = '' as $$
begin
  return array(
    select duebook.dated_todos(list_ids, last_day, last_day_ends, today)
    except select unnest(duebook.hidden_todos(list_ids, today)));
end $$;

grant execute on function duebook.agenda_todos to authenticated;
