-- Each moment at which an open todo will ring. The triggers below keep it in step with `todos`, whoever writes there.
-- No foreign key: it would cost every deleted todo a look-up, with a time or without.
create table duebook.reminders (
  todo_id text collate "C",
  moment timestamptz,
  -- Usually the moment. Null once it has rung: the row then stays for a while, so that it cannot ring again.
  ring_at timestamptz,
  set_by uuid,  -- whose rate limit it counts against; all zeros if that account is gone
  primary key (todo_id, moment)
);
create index reminders_waiting on duebook.reminders (ring_at) where ring_at is not null;
create index reminders_rung on duebook.reminders (moment) where ring_at is null;
create index reminders_by_setter on duebook.reminders (set_by) where set_by is not null;

alter table duebook.reminders enable row level security;
create policy closed on duebook.reminders using (false);

-- Row triggers, because their conditions spare a todo with no time even the call of a function.
create trigger reminders_follow_insert after insert on duebook.todos for each row
  when (new.due_at is not null or new.remind_at <> '{}')
  execute function duebook.schedule_reminders();
create trigger reminders_follow_update
  after update of due_at, remind, remind_at, completed_at, trashed_at on duebook.todos
  for each row when (coalesce(old.due_at, new.due_at, old.remind_at[1], new.remind_at[1]) is not null)
  execute function duebook.schedule_reminders();
create trigger reminders_follow_recipients after update of assignee_id, notify, notify_everyone on duebook.todos for each row
  when ((old.assignee_id, old.notify, old.notify_everyone) is distinct from (new.assignee_id, new.notify, new.notify_everyone))
  execute function duebook.charge_reminders_to_writer();
create trigger reminders_follow_delete after delete on duebook.todos for each row
  when (old.open_until = 'infinity' and coalesce(old.due_at, old.remind_at[1]) is not null)
  execute function duebook.schedule_reminders();
create trigger reminders_forget_user before delete on duebook.profiles for each row
  execute function duebook.anonymize_reminder_setter();
