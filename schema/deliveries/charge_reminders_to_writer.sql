-- Whoever makes a todo ring for another member answers for its times. Those that merely fall to someone, as when a
-- member leaves, keep their setter.
create or replace function duebook.charge_reminders_to_writer() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.assignee_id <> duebook.me() and new.assignee_id is distinct from old.assignee_id
    or not new.notify <@ (old.notify || duebook.me()) or new.notify_everyone > old.notify_everyone
  then
    update duebook.reminders set set_by = duebook.me() where todo_id = new.id and ring_at is not null;
    update duebook.computed_reminders set set_by = duebook.me() where todo_id = new.id;
  end if;
  return null;
end $$;
