-- Completes the copies that a move leaves in the trash. Each gets its original's comments, whoever wrote them, and
-- stays hidden from whoever could not see the original. `originals` has their ids by copy.
create or replace function duebook.complete_trash_copies(originals jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  joined jsonb := duebook.my_joining_positions();
begin
  with completed as (
    update duebook.todos copy
    set trashed_position = least(copy.trashed_position, case when original.trashed_at is not null then original.trashed_position end)
    from jsonb_each_text(originals) pair join duebook.todos original on original.id = pair.value
    where copy.id = pair.key and (copy.trashed_at is not null) is true and copy.comment_count = 0 and copy.list_id = original.list_id
      and copy.list_id in (select duebook.my_list_ids('editor'))
      and (original.trashed_at is null or original.trashed_position > coalesce((joined -> copy.list_id)::bigint, -1))
    returning copy.id, original.id as original_id)
  insert into duebook.comments
  select copied.* from completed join duebook.comments c on c.todo_id = completed.original_id and c.minutes is null,
    jsonb_populate_record(c, jsonb_build_object('id', gen_random_uuid(), 'todo_id', completed.id)) copied;
  return 'null';
end $$;

grant execute on function duebook.complete_trash_copies to authenticated;
