-- Tells a todo's assignee of someone else's comment, unless an undo only brought it back.
create or replace function duebook.notify_of_comment() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if current_setting('duebook.action', true) in ('add', 'edit') and new.author_id = duebook.me() then
    insert into duebook.notifications (user_id, todo_id, kind, comment_id, sender_id, ring_at)
    select assignee_id, id, 'comment', new.id, new.author_id, duebook.reminder_clock(duebook.writer_clock())
    from duebook.todos where id = new.todo_id and assignee_id <> new.author_id
    on conflict do nothing;
  end if;
  return null;
end $$;
