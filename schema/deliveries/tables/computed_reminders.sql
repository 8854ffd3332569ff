-- Open todos with reminder times that a sender works out: a repeat's later times, and `remind` on a day without a time.
-- server/duebook/domain/computed_reminders.py has the rules.
create table duebook.computed_reminders (
  todo_id text collate "C" primary key references duebook.todos on delete cascade,
  since timestamptz not null,  -- when its times were last set; nothing that was past by then rings
  wake_at timestamptz,  -- null when nothing more is to ring
  set_by uuid,  -- as in `reminders`
  progress jsonb not null default '{}'  -- by member
);
create index computed_reminders_waiting on duebook.computed_reminders (wake_at) where wake_at is not null;
create index computed_reminders_by_setter on duebook.computed_reminders (set_by) where set_by is not null;

alter table duebook.computed_reminders enable row level security;
create policy closed on duebook.computed_reminders using (false);

create trigger computed_reminders_follow_insert after insert on duebook.todos for each row
  when (new.repeat is not null or new.remind is not null)
  execute function duebook.schedule_computed_reminders();
create trigger computed_reminders_follow_update after update on duebook.todos for each row
  when (coalesce(old.repeat, new.repeat) is not null or coalesce(old.remind, new.remind) is not null)
  execute function duebook.schedule_computed_reminders();
