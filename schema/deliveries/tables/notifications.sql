-- What a person has yet to be told about a todo. It waits here while its sender is over the rate limit.
create table duebook.notifications (
  user_id uuid references duebook.profiles on delete cascade,
  todo_id text collate "C",
  comment_id text collate "C" default '',
  sender_id uuid not null,  -- whose rate limit it counts against
  ring_at timestamptz not null,
  kind text,  -- current_notifications has them all
  moment timestamptz,  -- a reminder's time
  through timestamptz,  -- for a computed reminder, the time of its series that it is about
  is_last boolean,  -- the repeat was missed too often to ring again
  primary key (user_id, todo_id, kind, comment_id)
);
create index notifications_waiting on duebook.notifications (ring_at, user_id);
create index notifications_by_sender on duebook.notifications (sender_id);

alter table duebook.notifications enable row level security;
create policy closed on duebook.notifications using (false);

create trigger notifications_follow_insert after insert on duebook.todos for each row
  when (new.assignee_id is not null)
  execute function duebook.notify_of_assignment();
create trigger notifications_follow_update after update of assignee_id on duebook.todos for each row
  when (new.assignee_id is not null and new.assignee_id is distinct from old.assignee_id)
  execute function duebook.notify_of_assignment();
create trigger notifications_follow_comments after insert on duebook.comments for each row
  when (not new.imported)
  execute function duebook.notify_of_comment();
create trigger notifications_follow_closing after update on duebook.todos
  referencing old table as old_todos new table as new_todos for each statement
  execute function duebook.notify_of_closing();
create trigger notifications_follow_snoozes after insert or update of snoozes on duebook.todos for each row
  when (new.snoozes is not null)
  execute function duebook.schedule_snoozes();
