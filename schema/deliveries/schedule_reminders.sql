-- Brings a todo's reminders in line with its new state. A moment that is already past is never added.
create or replace function duebook.schedule_reminders() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  had timestamptz[] := case when old.open_until = 'infinity' then duebook.moments_of(old.due_at, old.remind, old.remind_at) end;
  wanted timestamptz[] := case when new.open_until = 'infinity' then duebook.moments_of(new.due_at, new.remind, new.remind_at) end;
  recipient uuid := coalesce(new.assignee_id, new.added_by, new.began_by);
  changes_hands boolean := recipient is distinct from coalesce(old.assignee_id, old.added_by, old.began_by);
  clock timestamptz;
  setter uuid;
  recipient_hash integer;
  moved duebook.reminders[];
begin
  if had is not distinct from wanted and (wanted is null or not changes_hands) then
    return null;
  elsif wanted is null then
    delete from duebook.reminders where todo_id = old.id and ring_at is not null;
    return null;
  end if;
  clock := duebook.reminder_clock(duebook.writer_clock());
  setter := duebook.me();
  recipient_hash := coalesce(uuid_hash(recipient), hashtext(new.list_id));

  if had is not null then
    if current_setting('duebook.zone_changed', true) = 'on' then
      -- The same moments at other instants: one that has rung stays rung, and one that is now past rings at once.
      with taken as (delete from duebook.reminders r where todo_id = new.id and moment = any (had) returning r)
      select array_agg(r) into moved from taken;
      insert into duebook.reminders
      select new.id, pair.becomes, case when r.ring_at is not null then greatest(pair.becomes, clock) end, r.person, r.set_by
      from unnest(moved) r join unnest(had, wanted) pair (was, becomes) on pair.was = r.moment
      where pair.becomes is not null
      on conflict do nothing;
    end if;
    delete from duebook.reminders where todo_id = new.id and ring_at is not null and array_position(wanted, moment) is null;
    if changes_hands then
      update duebook.reminders set person = recipient_hash,
        -- Whoever hands a todo to another answers for its times. Those that merely fall to someone keep their setter.
        set_by = case when new.assignee_id <> setter then setter else set_by end
      where todo_id = new.id and ring_at is not null;
    end if;
  end if;

  insert into duebook.reminders
  select new.id, moment, moment, recipient_hash, setter from unnest(wanted) moment where moment > clock
  on conflict do nothing;
  return null;
end $$;
