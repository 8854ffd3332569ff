-- A webhook that is told of one kind of event. It ends with the assistant's session or the personal token that made it.
create table duebook.subscriptions (
  id text collate "C" primary key,  -- derived from the credential, the address, the event and its arguments
  user_id uuid not null references duebook.profiles on delete cascade,
  session_id uuid references auth.sessions on delete cascade,
  token_id uuid references duebook.personal_tokens on delete cascade,
  subscriber text not null,  -- the assistant's or the token's name
  event text not null,
  list_id text collate "C" references duebook.lists on delete cascade,  -- null for all of the user's lists
  tag_key text collate "C",
  mine boolean not null,
  url text not null,
  secret text not null,  -- deliveries are signed with it, so it cannot be hashed
  created_at timestamptz not null,
  expires_at timestamptz not null,
  stopped boolean not null default false,  -- by its user. The row stays, so that a refresh cannot bring it back
  checked_at timestamptz,  -- for events that time alone can bring: up to when they have been queued
  hour_ends_at timestamptz,
  sent_this_hour integer not null default 0,
  constraint has_one_credential check (num_nonnulls(session_id, token_id) = 1)
);
create index subscriptions_by_user on duebook.subscriptions (user_id);
create index subscriptions_by_session on duebook.subscriptions (session_id);
create index subscriptions_by_token on duebook.subscriptions (token_id);
create index subscriptions_by_list on duebook.subscriptions (list_id);
create index subscriptions_to_check on duebook.subscriptions (checked_at) where checked_at is not null;

alter table duebook.subscriptions enable row level security;
grant select (id, user_id, session_id, token_id, subscriber, event, list_id, tag_key, mine, url, created_at, expires_at, stopped),
  update (stopped), delete on duebook.subscriptions to authenticated;

-- An event waits in the same queue as a reminder.
alter table duebook.deliveries add column subscription_id text collate "C" references duebook.subscriptions on delete cascade;
create index deliveries_by_subscription on duebook.deliveries (subscription_id, try_at) where subscription_id is not null;

create policy own on duebook.subscriptions to authenticated using (user_id = (select duebook.me())
  and ((select duebook.has_right('account')) or token_id::text = (select current_setting('duebook.credential', true))));
