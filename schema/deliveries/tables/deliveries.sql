-- A message on its way to one device, by email, or to a webhook. It names todos, which are read only as it is sent.
create table duebook.deliveries (
  id bigint generated always as identity primary key,
  message_id uuid not null,
  user_id uuid not null references duebook.profiles on delete cascade,
  device_id uuid references duebook.devices on delete cascade,  -- null for the email, and for an event
  route text not null,  -- the device's service, 'email' or 'webhook'
  push_key text not null,  -- the device's, or empty
  items jsonb not null,
  more integer not null,  -- how many items were left out
  rings_at timestamptz not null,
  try_at timestamptz not null,  -- while in flight, the end of the sender's lease
  in_flight boolean not null default false,
  attempts integer not null default 0
);
create index deliveries_waiting on duebook.deliveries (route, push_key, try_at);
create index deliveries_by_message on duebook.deliveries (message_id);
create index deliveries_by_user on duebook.deliveries (user_id);
create index deliveries_by_device on duebook.deliveries (device_id) where device_id is not null;

alter table duebook.deliveries enable row level security;
create policy closed on duebook.deliveries using (false);
