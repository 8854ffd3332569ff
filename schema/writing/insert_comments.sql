-- Saving, step four. A large change calls it several times.
create or replace function duebook.insert_comments(new_comments jsonb) returns json
language plpgsql set search_path = '' as $$
begin
  insert into duebook.comments (id, todo_id, author_id, text, search, made_at, imported, minutes, day)
  select id, todo_id, author_id, text, coalesce(search, ''), made_at, coalesce(imported, false), minutes, day
  from jsonb_populate_recordset(null::duebook.comments, new_comments);
  return 'null';
end $$;

grant execute on function duebook.insert_comments to authenticated;
