-- Takes rows' source ids by the ids of their todos. A todo is known by the last ten rows that matched it.
create or replace function duebook.save_import_matches(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  insert into duebook.import_matches as known (user_id, todo_id, source_ids)
  select duebook.me(), t.id, array[matched.value] from jsonb_each_text(request) matched join duebook.todos t on t.id = matched.key
  order by t.id
  on conflict (user_id, todo_id) do update set source_ids = (excluded.source_ids || known.source_ids)[1:10];
  return 'null';
end $$;

grant execute on function duebook.save_import_matches to authenticated;
