-- Gives each new copy in the trash the comments of its original, whoever wrote them. `originals` has ids by copy.
create or replace function duebook.copy_comments(originals jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.comments
  select copied.*
  from jsonb_each_text(originals) pair
  join duebook.todos copy on copy.id = pair.key and copy.trashed_at is not null and copy.comment_count = 0
  join duebook.todos original on original.id = pair.value and original.list_id = copy.list_id and original.trashed_at is null
  join duebook.comments c on c.todo_id = original.id,
    jsonb_populate_record(c, jsonb_build_object('id', gen_random_uuid(), 'todo_id', copy.id)) copied
  where copy.list_id in (select duebook.my_list_ids('editor'));
  return 'null';
end $$;

grant execute on function duebook.copy_comments to authenticated;
