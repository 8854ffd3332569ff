-- What someone else did that a todo's assignee has yet to hear of.
create table duebook.notices (
  user_id uuid references duebook.profiles on delete cascade,
  todo_id text collate "C",
  comment_id text collate "C",  -- empty when the todo was assigned
  sender_id uuid not null references duebook.profiles on delete cascade,
  ring_at timestamptz not null,
  primary key (user_id, todo_id, comment_id)
);
create index notices_waiting on duebook.notices (ring_at, user_id);
create index notices_by_sender on duebook.notices (sender_id);

alter table duebook.notices enable row level security;
create policy closed on duebook.notices using (false);

create trigger notices_follow_insert after insert on duebook.todos for each row
  when (new.assignee_id is not null)
  execute function duebook.notice_assignment();
create trigger notices_follow_update after update of assignee_id on duebook.todos for each row
  when (new.assignee_id is not null and new.assignee_id is distinct from old.assignee_id)
  execute function duebook.notice_assignment();
create trigger notices_follow_comments after insert on duebook.comments for each row
  when (not new.imported)
  execute function duebook.notice_comment();
