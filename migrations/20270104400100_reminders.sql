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
