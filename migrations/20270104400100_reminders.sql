-- How many reminder emails all replicas sent in each recent hour, for DUEBOOK_MAIL_PER_DAY.
create table duebook.email_counts (
  hour timestamptz primary key,
  sent integer not null
);

alter table duebook.email_counts enable row level security;
create policy closed on duebook.email_counts using (false);

-- A null stood for the recipient. Once a reminder passes to someone else, it must still count against who set it.
update duebook.reminders r set set_by = coalesce(t.assignee_id, t.added_by, t.began_by)
from duebook.todos t where t.id = r.todo_id and r.set_by is null and r.ring_at is not null;

create or replace trigger note_push_keys after insert or update or delete on duebook.devices for each row
  execute function duebook.note_push_keys();

alter table duebook.allowances rename to rate_limits;
alter index duebook.allowances_pkey rename to rate_limits_pkey;
alter index duebook.allowances_by_user rename to rate_limits_by_user;
alter table duebook.rate_limits rename constraint allowances_user_id_fkey to rate_limits_user_id_fkey;

alter table duebook.digests rename to daily_summaries;
alter index duebook.digests_pkey rename to daily_summaries_pkey;
alter index duebook.digests_waiting rename to daily_summaries_waiting;
alter table duebook.daily_summaries rename constraint digests_user_id_fkey to daily_summaries_user_id_fkey;

alter table duebook.notices rename to notifications;
alter index duebook.notices_waiting rename to notifications_waiting;
alter index duebook.notices_by_sender rename to notifications_by_sender;
alter table duebook.notifications rename constraint notices_user_id_fkey to notifications_user_id_fkey;
alter table duebook.notifications drop constraint notices_pkey, drop constraint notices_sender_id_fkey,
  alter comment_id set default '', add column kind text, add column moment timestamptz;
update duebook.notifications set kind = case comment_id when '' then 'assigned' else 'comment' end;
alter table duebook.notifications add primary key (user_id, todo_id, kind, comment_id);
alter trigger notices_follow_insert on duebook.todos rename to notifications_follow_insert;
alter trigger notices_follow_update on duebook.todos rename to notifications_follow_update;
alter trigger notices_follow_comments on duebook.comments rename to notifications_follow_comments;

alter table duebook.reminders drop column person;
create index reminders_waiting on duebook.reminders (ring_at) where ring_at is not null;

alter trigger note_push_keys on duebook.devices rename to copy_push_keys_to_profile;
alter function duebook.note_push_keys rename to copy_push_keys_to_profile;
alter function duebook.schedule_for_profile rename to reschedule_for_profile;
alter function duebook.notice_assignment rename to notify_of_assignment;
alter function duebook.notice_comment rename to notify_of_comment;
alter function duebook.forget_reminder_setter rename to anonymize_reminder_setter;
alter function duebook.moments_of rename to reminder_times;

alter table duebook.notifications add column through timestamptz, add column is_last boolean;
alter table duebook.reminder_links alter occurrence type timestamp,
  add column through timestamptz, add column follows_series boolean not null default false;
update duebook.reminder_links k set occurrence = occurrence::date + (t.series ->> 'at')::time
from duebook.todos t where t.id = k.todo_id and t.series ->> 'at' is not null;

-- Who gave a todo to a member after it was added. With no row, that was whoever added it.
create table duebook.assignments (
  todo_id text collate "C" references duebook.todos on delete cascade,
  assignee_id uuid references duebook.profiles on delete cascade,
  assigned_by uuid not null references duebook.profiles on delete cascade,
  primary key (todo_id, assignee_id)
);
create index assignments_by_assignee on duebook.assignments (assignee_id);
create index assignments_by_assigner on duebook.assignments (assigned_by);

alter table duebook.assignments enable row level security;
create policy closed on duebook.assignments using (false);

-- Open todos with reminder times that a sender works out: a repeat's later times, and `remind` on a day without a time.
-- server/duebook/domain/computed_reminders.py has the rules.
create table duebook.computed_reminders (
  todo_id text collate "C" primary key references duebook.todos on delete cascade,
  since timestamptz not null,  -- when its times were last set; nothing earlier rings
  wake_at timestamptz,  -- null when nothing more is to ring
  set_by uuid,  -- as in `reminders`
  progress jsonb not null default '{}'  -- by member
);
create index computed_reminders_waiting on duebook.computed_reminders (wake_at) where wake_at is not null;
create index computed_reminders_by_setter on duebook.computed_reminders (set_by) where set_by is not null;

alter table duebook.computed_reminders enable row level security;
create policy closed on duebook.computed_reminders using (false);
