-- Brings a todo's reminders in line with its new state. A moment that is already past is never added.
create or replace function duebook.schedule_reminders() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  had timestamptz[] := case when old.open_until = 'infinity' then duebook.reminder_times(old.due_at, old.remind, old.remind_at) end;
  wanted timestamptz[] := case when new.open_until = 'infinity' then duebook.reminder_times(new.due_at, new.remind, new.remind_at) end;
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  moved duebook.reminders[];
begin
  if had is not distinct from wanted then
    return null;
  end if;

  if had is not null and wanted is not null and current_setting('duebook.zone_changed', true) = 'on' then
    -- The same moments at other instants: one that has rung stays rung, and one that is now past rings at once.
    with taken as (delete from duebook.reminders r where todo_id = new.id and moment = any (had) returning r)
    select array_agg(r) into moved from taken;
    insert into duebook.reminders
    select new.id, pair.becomes, case when r.ring_at is not null then greatest(pair.becomes, clock) end, r.set_by
    from unnest(moved) r join unnest(had, wanted) pair (was, becomes) on pair.was = r.moment
    where pair.becomes is not null
    on conflict do nothing;
  elsif had is not null then
    delete from duebook.reminders where todo_id = old.id and ring_at is not null and array_position(wanted, moment) is null;
  end if;
  insert into duebook.reminders select new.id, moment, moment, duebook.me() from unnest(wanted) moment where moment > clock
  on conflict do nothing;
  return null;
end $$;
