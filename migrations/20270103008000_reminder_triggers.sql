-- From here on, reminders follow the todos.

create policy closed on duebook.reminders using (false);
create trigger reminders_follow_insert after insert on duebook.todos for each row
  when (new.due_at is not null or new.remind_at <> '{}')
  execute function duebook.schedule_reminders();
create trigger reminders_follow_update
  after update of due_at, remind, remind_at, completed_at, trashed_at, assignee_id, added_by, began_by on duebook.todos
  for each row when (coalesce(old.due_at, new.due_at, old.remind_at[1], new.remind_at[1]) is not null)
  execute function duebook.schedule_reminders();
create trigger reminders_follow_delete after delete on duebook.todos for each row
  when (old.open_until = 'infinity' and coalesce(old.due_at, old.remind_at[1]) is not null)
  execute function duebook.schedule_reminders();
create trigger reminders_forget_user before delete on duebook.profiles for each row
  execute function duebook.forget_reminder_setter();

create policy closed on duebook.notices using (false);
create trigger notices_follow_insert after insert on duebook.todos for each row
  when (new.assignee_id is not null)
  execute function duebook.notice_assignment();
create trigger notices_follow_update after update of assignee_id on duebook.todos for each row
  when (new.assignee_id is not null and new.assignee_id is distinct from old.assignee_id)
  execute function duebook.notice_assignment();
create trigger notices_follow_comments after insert on duebook.comments for each row
  when (not new.imported)
  execute function duebook.notice_comment();

create policy closed on duebook.digests using (false);
create trigger reminders_follow_profile before update of digest, timezone on duebook.profiles for each row
  when ((old.digest, old.timezone) is distinct from (new.digest, new.timezone))
  execute function duebook.schedule_for_profile();

create trigger note_push_keys after insert or delete on duebook.devices for each row
  execute function duebook.note_push_keys();
create policy own on duebook.devices to authenticated using (user_id = (select duebook.me()));
grant select, delete on duebook.devices to authenticated;

create policy closed on duebook.allowances using (false);

create policy closed on duebook.deliveries using (false);

create policy closed on duebook.reminder_links using (false);

-- Only what is still to come: an upgrade rings nothing old.
insert into duebook.reminders (todo_id, moment, ring_at, person)
select t.id, moment, moment, coalesce(uuid_hash(coalesce(t.assignee_id, t.added_by, t.began_by)), hashtext(t.list_id))
from duebook.todos t, unnest(duebook.moments_of(t.due_at, t.remind, t.remind_at)) moment
where t.open_until = 'infinity' and t.due_at > now() and moment > now()
on conflict do nothing;
