-- Makes messages of one batch of what is due, for all users. Returns whether there was any.
-- It gives up on a lock well before Postgres looks for deadlocks, so a user's change is never the one to fail.
create or replace function duebook.gather_messages(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := request ->> 'now';
  batch integer := request -> 'batch';
  has_reminders boolean := least((select min(ring_at) from duebook.reminders), (select min(ring_at) from duebook.notices)) <= clock;
  has_digests boolean := (select min(ring_at) from duebook.digests) <= clock;
begin
  -- One replica at a time, or two could split one person's message between them.
  if (has_reminders or has_digests) is not true or not pg_try_advisory_xact_lock(hashtextextended('duebook gather', 0)) then
    return 'false';
  end if;
  if has_reminders then
    perform duebook.gather_reminders(clock, batch);
  end if;
  if has_digests then
    perform duebook.gather_digests(clock, batch);
  end if;
  return 'true';
end $$;

grant execute on function duebook.gather_messages to duebook_server;
