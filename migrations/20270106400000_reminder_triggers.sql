drop trigger reminders_follow_update on duebook.todos;
create trigger reminders_follow_update
  after update of due_at, remind, remind_at, completed_at, trashed_at on duebook.todos
  for each row when (coalesce(old.due_at, new.due_at, old.remind_at[1], new.remind_at[1]) is not null)
  execute function duebook.schedule_reminders();
create trigger reminders_follow_recipients after update of assignee_id, notify, notify_everyone on duebook.todos for each row
  when ((old.assignee_id, old.notify, old.notify_everyone) is distinct from (new.assignee_id, new.notify, new.notify_everyone))
  execute function duebook.charge_reminders_to_writer();
create trigger notifications_follow_closing after update on duebook.todos
  referencing old table as old_todos new table as new_todos for each statement
  execute function duebook.notify_of_closing();
create trigger notifications_follow_snoozes after insert or update of snoozes on duebook.todos for each row
  when (new.snoozes is not null)
  execute function duebook.schedule_snoozes();
create trigger computed_reminders_follow_insert after insert on duebook.todos for each row
  when (new.repeat is not null or new.remind is not null)
  execute function duebook.schedule_computed_reminders();
create trigger computed_reminders_follow_update after update on duebook.todos for each row
  when (coalesce(old.repeat, new.repeat) is not null or coalesce(old.remind, new.remind) is not null)
  execute function duebook.schedule_computed_reminders();

-- An overdue repeat rings again at its next time, and nothing old rings.
insert into duebook.computed_reminders (todo_id, since, wake_at, set_by)
select id, now(), greatest(now(), coalesce(due_at, (due_on - interval '14 hours' - make_interval(mins => remind)) at time zone 'UTC')),
  coalesce((select set_by from duebook.reminders where todo_id = t.id limit 1), assignee_id, added_by, began_by)
from duebook.todos t
where open_until = 'infinity' and (repeat is not null and due_at is not null or remind is not null and due_on is not null);
