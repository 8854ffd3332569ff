-- Tells those who have to do with a todo of a new comment, unless an undo only brought it back. Its own author hears
-- of it only when their assistant wrote it and is asking for them.
create or replace function duebook.notify_of_comment() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  todo record;
  mentioned uuid[];
begin
  if (current_setting('duebook.action', true) in ('add', 'edit') and new.author_id = duebook.me() and new.minutes is null) is not true then
    return null;
  end if;
  select list_id, assignee_id, coalesce(added_by, began_by) as added_by, 'human' = any (tag_keys) as needs_human
  into todo from duebook.todos where id = new.todo_id;
  mentioned := array(select duebook.mentioned_members(todo.list_id, new.text) where new.text ~ '[@＠]');

  insert into duebook.notifications (user_id, todo_id, kind, comment_id, sender_id, ring_at)
  select user_id, new.todo_id, case when user_id = any (mentioned) then 'mention' else 'comment' end, new.id, new.author_id,
    duebook.reminder_clock(duebook.writer_clock())
  from duebook.members m where list_id = todo.list_id and case
    when user_id = new.author_id then
      current_setting('duebook.from_app') = 'false' and (user_id = any (mentioned) or todo.needs_human)
    else user_id = any (mentioned || todo.assignee_id || todo.added_by)
      or user_id in (select author_id from duebook.comments where todo_id = new.todo_id and not imported and minutes is null)
  end
  on conflict do nothing;
  return null;
end $$;
