-- Notes, by todo id, the versions that the caller's token has just read or written.
create or replace function duebook.save_versions(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  insert into duebook.caldav_versions as v
  select key, current_setting('duebook.credential')::uuid, value ->> 'stamp', value ->> 'written_over', (value -> 'deleted')::boolean
  from jsonb_each(request)
  where (select list_id from duebook.todos where id = key) in (select duebook.my_list_ids('editor')) order by key
  on conflict (todo_id, token_id) do update
  set stamp = excluded.stamp, written_over = excluded.written_over, deleted = excluded.deleted where v is distinct from excluded;
  return 'null';
end $$;

grant execute on function duebook.save_versions to authenticated;
