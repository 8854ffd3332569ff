-- Has a sender look at a todo's computed reminders when the first could ring. New times start them afresh.
create or replace function duebook.schedule_computed_reminders() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  -- A day begins first at UTC+14.
  first_at timestamptz := case when new.repeat is not null and new.due_at is not null then new.due_at
    else (new.due_on - interval '14 hours' - make_interval(mins => new.remind)) at time zone 'UTC' end;
begin
  if first_at is null or new.open_until < 'infinity' then
    delete from duebook.computed_reminders where todo_id = new.id;
  elsif current_setting('duebook.zone_changed', true) is distinct from 'on'
    and (old.open_until, old.due_on, old.due_at, old.remind, old.repeat, old.series, old.skip_dates, old.excused)
      is distinct from (new.open_until, new.due_on, new.due_at, new.remind, new.repeat, new.series, new.skip_dates, new.excused)
  then
    insert into duebook.computed_reminders values (new.id, clock, greatest(first_at, clock), duebook.me())
    on conflict (todo_id) do update set (since, wake_at, set_by, progress) = (clock, excluded.wake_at, excluded.set_by, '{}');
  elsif (old.due_at, old.list_id, old.assignee_id, old.notify, old.notify_everyone)
    is distinct from (new.due_at, new.list_id, new.assignee_id, new.notify, new.notify_everyone)
  then
    update duebook.computed_reminders set wake_at = least(wake_at, greatest(first_at, clock)) where todo_id = new.id;
  end if;
  return null;
end $$;
