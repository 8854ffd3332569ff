-- Each todo that a message may mention, once for each member of its list. No role is granted it.
create or replace view duebook.member_todos with (security_invoker = true) as
select m.user_id, m.role <> 'viewer' as can_edit, m.list_name, m.muted,
  t.id, t.list_id, t.title, t.due_on, t.due_at, t.deadline, t.assignee_id, t.cancelled, t.blocked_by,
  greatest(t.open_until, '-infinity') as open_until,  -- so that asking for an open todo cannot lead to an index of everybody's
  duebook.occurrence_of(t.series) as occurrence, (t.snoozes ->> m.user_id::text)::timestamptz as snoozed_until,
  duebook.reminder_times(t.due_at, t.remind, t.remind_at) as moments, t.remind_at,
  -- The one rule for who is reminded. `recipients_of` in domain/reminders.py is its twin.
  t.notify_everyone or m.user_id = any (t.notify) or coalesce(m.user_id = coalesce(
    (select user_id from duebook.members where (user_id, list_id) = (t.assignee_id, t.list_id)),
    (select user_id from duebook.members where (user_id, list_id) = (coalesce(t.added_by, t.began_by), t.list_id))
  ), m.role = 'owner') as is_recipient
from duebook.todos t, lateral (
  -- `offset 0` makes the planner start from the todo, and never search a member's lists for it.
  select m.user_id, m.role, m.muted, case when not l.inbox then m.name end as list_name
  from duebook.members m join duebook.lists l on l.id = t.list_id
  where m.list_id = t.list_id and not l.archived and l.deleted_at is null offset 0) m
where t.trashed_at is null;
