-- Makes messages of one batch of the reminders and notices that are due, for all users, and says whether there were
-- any. It also gives a batch of the digests that are due, for advance_digests.
-- It gives up on a lock well before Postgres looks for deadlocks, so a user's change is never the one to fail.
create or replace function duebook.gather_messages(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  batch integer := request -> 'batch';
  gathers boolean := least((select min(ring_at) from duebook.reminders), (select min(ring_at) from duebook.notices)) <= clock;
begin
  -- One replica at a time, or two could split one person's message between them.
  gathers := gathers is true and pg_try_advisory_xact_lock(hashtextextended('duebook gather', 0));
  if gathers then
    perform duebook.gather_reminders(clock, batch);
  end if;
  return json_build_object('now', clock, 'found_some', gathers, 'digests', array(
    select (
      select json_build_object('user_id', d.user_id, 'day', d.day, 'ring_at', d.ring_at, 'at', digest, 'timezone', timezone)
      from duebook.profiles where user_id = d.user_id)
    from duebook.digests d where ring_at <= clock order by ring_at limit batch));
end $$;

grant execute on function duebook.gather_messages to duebook_server;
