-- Makes messages of what is due for a batch of users, and says whether anything was.
-- It gives up on a lock well before Postgres looks for deadlocks, so a user's change is never the one to fail.
create or replace function duebook.queue_due_messages(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  batch integer := request -> 'batch';
  is_due boolean := least((select min(ring_at) from duebook.reminders), (select min(ring_at) from duebook.notifications)) <= clock;
  -- One replica at a time, and only once all reminders are fanned out, or a person's message could be split.
  has_work boolean := is_due is true and pg_try_advisory_xact_lock(hashtextextended('duebook gather', 0));
begin
  if (case when has_work then duebook.fan_out_reminders(clock, 5000) < 5000 end) then
    perform duebook.queue_notifications(user_id, clock) from (select distinct user_id from (
      select user_id from duebook.notifications where ring_at <= clock order by ring_at, user_id limit batch) due) users;
  end if;
  return to_json(has_work);
end $$;

grant execute on function duebook.queue_due_messages to duebook_server;
