-- How many more messages one person may cause another: a token bucket that each message drains and time refills.
-- Nobody draws on another's, and notices do not draw on that of reminders. rate_limit_of has the sizes.
create table duebook.rate_limits (
  sender_id uuid,
  user_id uuid references duebook.profiles on delete cascade,
  for_notices boolean,
  full_at timestamptz not null,
  primary key (sender_id, user_id, for_notices)
);
create index rate_limits_by_user on duebook.rate_limits (user_id);

alter table duebook.rate_limits enable row level security;
create policy closed on duebook.rate_limits using (false);
