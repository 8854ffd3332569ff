-- One side of a change, without the entries for some todos and for their comments. `todos` has their ids as its keys.
create or replace function duebook.entries_not_about(todos jsonb, entries jsonb) returns jsonb
language plpgsql immutable set search_path = '' as $$
begin
  return (
    select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(entries)
    where not todos ? key and (todos ? (value ->> 'todo_id')) is not true);
end $$;
