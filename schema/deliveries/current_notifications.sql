-- Those of a user's notifications that are still true and wanted, about todos that the user may still see.
-- It is asked when they are due and again at each attempt to send them, and alone decides what a hold silences.
create or replace function duebook.current_notifications(recipient uuid, pending duebook.notifications[], clock timestamptz)
returns setof duebook.notifications language plpgsql stable rows 5 set search_path = '' as $$
declare
  list_ids text[] := array(select distinct (select list_id from duebook.todos where id = n.todo_id) from unnest(pending) n);
begin
  return query
  -- By the day of each time, so that one within a hold stays silent even if it is looked at after the hold has ended.
  with on_hold as (
    select day, unnest(duebook.on_hold_todos(list_ids, day)) as todo_id
    from (select distinct duebook.local_day(recipient, least(n.moment, clock)) as day from unnest(pending) n) days)
  select n.* from unnest(pending) n, lateral (
    select *, open_until = 'infinity' as is_open from duebook.member_todos where id = n.todo_id and user_id = recipient offset 0) t
  where (n.kind not in ('reminder', 'computed')
    or (duebook.local_day(recipient, least(n.moment, clock)), t.id) not in (select day, todo_id from on_hold)) and case
    when n.kind in ('reminder', 'remind_at') then is_open and is_recipient and n.moment = any (t.moments)
    when n.kind = 'computed' then is_recipient and (
      select n.moment > since or n.moment = (progress -> recipient::text ->> 'rang')::timestamptz
      from duebook.computed_reminders where todo_id = t.id)
    when n.kind = 'snooze' then is_open and n.moment = t.snoozed_until
    when n.kind = 'assigned' then is_open and t.assignee_id = recipient
    when n.kind in ('comment', 'mention') then
      (n.kind = 'mention' or not muted) and (select true from duebook.comments where id = n.comment_id)
    when n.kind = 'closed' then not muted and not is_open
    when n.kind = 'unblocked' then not muted and is_open and t.assignee_id = recipient and not duebook.has_open_todo(t.blocked_by)
    when n.kind = 'today' then is_open
  end;
end $$;
