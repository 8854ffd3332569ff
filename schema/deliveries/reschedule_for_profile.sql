-- Follows a change of zone, or of the daily summary's time, by having a sender look at the summary anew.
create or replace function duebook.reschedule_for_profile() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.timezone is distinct from old.timezone then
    perform set_config('duebook.zone_changed', 'on', true);  -- for the triggers on todos
    -- Their midnights have moved.
    update duebook.computed_reminders set wake_at = least(wake_at, duebook.reminder_clock(duebook.writer_clock()))
    where todo_id = any (array(
      select id from duebook.todos where list_id = any (array(select list_id from duebook.members where user_id = new.user_id))
        and open_until = 'infinity' and due_on is not null and remind is not null));
    -- Their private series are about to follow them, and Done must still settle the time that rang.
    update duebook.reminder_links k set through = through at time zone old.timezone at time zone new.timezone
    from duebook.todos t
    where k.user_id = new.user_id and t.id = k.todo_id and t.series ->> 'zone' = old.timezone and new.timezone is not null
      and not exists (select from duebook.members m where m.list_id = t.list_id and m.user_id <> new.user_id);
  end if;

  if new.digest is null then
    delete from duebook.daily_summaries where user_id = new.user_id;
  else
    -- In a new zone it stays the summary of the same day, so no day gets two.
    insert into duebook.daily_summaries as d values (new.user_id, null, duebook.reminder_clock(duebook.writer_clock()))
    on conflict (user_id) do update set ring_at = excluded.ring_at, day = case when new.digest = old.digest then d.day end;
  end if;
  return new;
end $$;
