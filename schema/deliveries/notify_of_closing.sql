-- Tells whoever assigned a todo that its assignee has closed it, and assignees whose last blocker was closed.
create or replace function duebook.notify_of_closing() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  closed text[];
  list_ids text[];
begin
  select array_agg(id), array_agg(distinct list_id) into closed, list_ids from new_todos
  where open_until < 'infinity' and id in (select id from old_todos where open_until = 'infinity' offset 0) is true;
  if closed is null or (current_setting('duebook.action', true) in ('add', 'edit')) is not true then
    return null;
  end if;
  insert into duebook.notifications (user_id, todo_id, kind, sender_id, ring_at)
  select user_id, id, kind, duebook.me(), duebook.reminder_clock(duebook.writer_clock()) from (
    select id, 'closed' as kind, coalesce(
      (select assigned_by from duebook.assignments a where (a.todo_id, a.assignee_id) = (t.id, t.assignee_id)), added_by) as user_id
    from duebook.todos t where id = any (closed) and assignee_id = duebook.me() and trashed_at is null and repeat is null
    union all
    select id, 'unblocked', assignee_id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and blocked_by <> '{}' and assignee_id <> duebook.me()
      and blocked_by && closed and not duebook.has_open_todo(blocked_by)) told
  where user_id <> duebook.me() and (select true from duebook.profiles where user_id = told.user_id)
  on conflict do nothing;
  return null;
end $$;
