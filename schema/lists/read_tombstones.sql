-- The todos that left each list after the given revision, and the lists for which that is no longer known.
create or replace function duebook.read_tombstones(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  most integer := request -> 'limit';
begin
  return json_build_object(
    'todo_ids', array(
      select d.todo_id from jsonb_each(request -> 'since') since, lateral (
        select todo_id from duebook.tombstones where list_id = since.key and revision > since.value::bigint limit most) d
      limit most),
    'forgotten_lists', array(
      select id from duebook.lists where forgotten_revision > (request -> 'since' -> id)::bigint));
end $$;

grant execute on function duebook.read_tombstones to authenticated;
