-- Each todo under the names that CalDAV clients know it by.
create or replace view duebook.caldav_todos with (security_invoker) as
select t.id, t.list_id, t.revision, coalesce(r.uid, t.id) as uid, coalesce(r.name, t.id || '.ics') as name, r.awaited_parent,
  t.trashed_at is not null or coalesce(r.cleared_completion = t.completed_at, false) as is_gone
from duebook.todos t left join lateral (select * from duebook.caldav_resources where todo_id = t.id offset 0) r on true;

grant select on duebook.caldav_todos to authenticated;
