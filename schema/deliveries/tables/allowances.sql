-- How many more messages one person may cause another: a bucket that each message drains and time refills.
-- Nobody draws on another's, and notices do not draw on that of reminders. gather_reminders has the sizes.
create table duebook.allowances (
  sender_id uuid,
  user_id uuid references duebook.profiles on delete cascade,
  for_notices boolean,
  full_at timestamptz not null,
  primary key (sender_id, user_id, for_notices)
);
create index allowances_by_user on duebook.allowances (user_id);

alter table duebook.allowances enable row level security;
create policy closed on duebook.allowances using (false);
