-- Notes who assigned a todo.
-- Tells the assignee, unless they did it themselves, or it is an import, an undo or just a repeat's next occurrence.
create or replace function duebook.notify_of_assignment() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if tg_op = 'UPDATE' and current_setting('duebook.action', true) in ('add', 'edit') and duebook.me() is not null then
    insert into duebook.assignments values (new.id, new.assignee_id, duebook.me())
    on conflict (todo_id, assignee_id) do update set assigned_by = excluded.assigned_by;
  end if;
  if current_setting('duebook.action', true) in ('add', 'edit') and new.assignee_id <> duebook.me()
    and new.open_until = 'infinity' and (tg_op = 'UPDATE' or new.added_by is not null or new.rotation <> '{}')
  then
    insert into duebook.notifications (user_id, todo_id, kind, sender_id, ring_at)
    values (new.assignee_id, new.id, 'assigned', duebook.me(), duebook.reminder_clock(duebook.writer_clock())) on conflict do nothing;
  end if;
  return null;
end $$;
