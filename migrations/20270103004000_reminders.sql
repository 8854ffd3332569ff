-- The tables of reminders, which schema/tables/ explains.

alter table duebook.profiles add push_keys text[] not null default '{}';

create table duebook.reminders (
  todo_id text collate "C",
  moment timestamptz,
  ring_at timestamptz,
  person integer not null,
  set_by uuid,
  primary key (todo_id, moment)
);
create index reminders_waiting on duebook.reminders (ring_at, person) where ring_at is not null;
create index reminders_rung on duebook.reminders (moment) where ring_at is null;
create index reminders_by_setter on duebook.reminders (set_by) where set_by is not null;
alter table duebook.reminders enable row level security;

create table duebook.notices (
  user_id uuid references duebook.profiles on delete cascade,
  todo_id text collate "C",
  comment_id text collate "C",
  sender_id uuid not null references duebook.profiles on delete cascade,
  ring_at timestamptz not null,
  primary key (user_id, todo_id, comment_id)
);
create index notices_waiting on duebook.notices (ring_at, user_id);
create index notices_by_sender on duebook.notices (sender_id);
alter table duebook.notices enable row level security;

create table duebook.digests (
  user_id uuid primary key references duebook.profiles on delete cascade,
  day date,
  ring_at timestamptz not null
);
create index digests_waiting on duebook.digests (ring_at);
alter table duebook.digests enable row level security;

create table duebook.devices (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references duebook.profiles on delete cascade,
  session_id uuid not null unique references auth.sessions on delete cascade,
  name text not null,
  service text not null,
  endpoint text collate "C" not null unique,
  public_key text not null,
  auth_secret text not null,
  push_key text not null,
  added_at timestamptz not null
);
create index devices_by_user on duebook.devices (user_id);
alter table duebook.devices enable row level security;

create table duebook.allowances (
  sender_id uuid,
  user_id uuid references duebook.profiles on delete cascade,
  for_notices boolean,
  full_at timestamptz not null,
  primary key (sender_id, user_id, for_notices)
);
create index allowances_by_user on duebook.allowances (user_id);
alter table duebook.allowances enable row level security;

create table duebook.deliveries (
  id bigint generated always as identity primary key,
  message_id uuid not null,
  user_id uuid not null references duebook.profiles on delete cascade,
  device_id uuid references duebook.devices on delete cascade,
  route text not null,
  push_key text not null,
  items jsonb not null,
  more integer not null,
  rings_at timestamptz not null,
  try_at timestamptz not null,
  in_flight boolean not null default false,
  attempts integer not null default 0
);
create index deliveries_waiting on duebook.deliveries (route, push_key, try_at);
create index deliveries_by_message on duebook.deliveries (message_id);
create index deliveries_by_user on duebook.deliveries (user_id);
create index deliveries_by_device on duebook.deliveries (device_id) where device_id is not null;
alter table duebook.deliveries enable row level security;

create table duebook.reminder_links (
  secret_hash bytea primary key,
  user_id uuid not null references duebook.profiles on delete cascade,
  todo_id text collate "C",
  occurrence date,
  expires_at timestamptz not null
);
create index reminder_links_by_user on duebook.reminder_links (user_id);
create index reminder_links_by_expiry on duebook.reminder_links (expires_at);
alter table duebook.reminder_links enable row level security;
