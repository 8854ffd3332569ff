-- The secret of a link in a message: Done and Snooze for one occurrence of a todo or, with no todo, unsubscribing.
create table duebook.reminder_links (
  secret_hash bytea primary key,
  user_id uuid not null references duebook.profiles on delete cascade,
  todo_id text collate "C",
  occurrence timestamp,  -- a skipped repeat keeps its id, and this tells it from the one that rang
  expires_at timestamptz not null,
  through timestamptz,  -- Done settles no later time of a series
  follows_series boolean not null default false  -- see live_reminder_link
);
create index reminder_links_by_user on duebook.reminder_links (user_id);
create index reminder_links_by_expiry on duebook.reminder_links (expires_at);

alter table duebook.reminder_links enable row level security;
create policy closed on duebook.reminder_links using (false);
