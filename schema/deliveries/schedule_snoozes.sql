-- A snooze is a notification for later. One that was set offline, and whose time has passed since, rings at once.
create or replace function duebook.schedule_snoozes() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
begin
  insert into duebook.notifications (user_id, todo_id, kind, moment, sender_id, ring_at)
  select m.user_id, new.id, 'snooze', until::timestamptz, m.user_id, greatest(until::timestamptz, clock)
  from jsonb_each_text(new.snoozes) snooze (member, until)
  join duebook.members m on (m.user_id::text, m.list_id) = (member, new.list_id)
  where until is distinct from old.snoozes ->> member
    and (until::timestamptz > clock or (m.user_id = duebook.me() and current_setting('duebook.action', true) = 'edit'))
  on conflict (user_id, todo_id, kind, comment_id) do update set (moment, ring_at) = (excluded.moment, excluded.ring_at);
  return null;
end $$;
