-- Whether these entries of a change tell only of this list. The Inbox also keeps its user's private history, of
-- settings, folders and other lists' trash, which a token for the Inbox alone must not read.
create or replace function duebook.is_list_history(list text, entries jsonb) returns boolean
language plpgsql stable set search_path = '' as $$
begin
  return not (select inbox from duebook.lists where id = list) or not exists (
    select from jsonb_each(entries)
    where key <> 'list ' || list
      and not exists (select from duebook.todos where id = coalesce(value ->> 'todo_id', key) and list_id = list));
end $$;

grant execute on function duebook.is_list_history to authenticated;
