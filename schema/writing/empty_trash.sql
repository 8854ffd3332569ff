-- Deletes a list's trash for good, and returns how many todos that was. Only the list's owner may.
create or replace function duebook.empty_trash(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  owned text[] := array(select duebook.my_list_ids('owner'));
  deleted jsonb;
  scrubbed text := 'changed todos, some of which are now deleted for good';
begin
  if list <> all (owned) then
    raise insufficient_privilege;
  end if;
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  with gone as (delete from duebook.todos where list_id = list and open_until = '-infinity' returning id)
  select jsonb_object_agg(id, true) into deleted from gone;

  -- History forgets them too, also in the owner's lists that they were in before. The rest of a change can still be
  -- undone, but its summary goes, as it quotes titles.
  update duebook.changes
  set before = duebook.entries_not_about(deleted, before), after = duebook.entries_not_about(deleted, after),
    summary = scrubbed, outline = null
  where list_id = any (owned)
    and exists (select from jsonb_each(before || after) where deleted ? key or deleted ? (value ->> 'todo_id'));
  delete from duebook.changes where list_id = any (owned) and summary = scrubbed and parts = 1 and before = '{}' and after = '{}';
  return (select to_json(count(*)) from jsonb_object_keys(deleted));
end $$;

grant execute on function duebook.empty_trash to authenticated;
