-- Of one side of a change, the entries for a todo and for its comments.
create or replace function duebook.entries_about(todo text, entries jsonb) returns jsonb
language plpgsql immutable set search_path = '' as $$
begin
  return (select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(entries) where todo in (key, value ->> 'todo_id'));
end $$;

grant execute on function duebook.entries_about to authenticated;
