-- The next daily summary (`digest` in the settings) of each user who has asked for one.
create table duebook.daily_summaries (
  user_id uuid primary key references duebook.profiles on delete cascade,
  day date,  -- server/duebook/domain/daily_summary.py explains it
  ring_at timestamptz not null
);
create index daily_summaries_waiting on duebook.daily_summaries (ring_at);

alter table duebook.daily_summaries enable row level security;
create policy closed on duebook.daily_summaries using (false);

-- Before the update, so that the triggers on todos know of a new zone even within the same statement.
create trigger reminders_follow_profile before update of digest, timezone on duebook.profiles for each row
  when ((old.digest, old.timezone) is distinct from (new.digest, new.timezone))
  execute function duebook.reschedule_for_profile();
