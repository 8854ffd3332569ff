-- What a deleted account set for others still rings. It must not become theirs, or it would use up their rate limit.
create or replace function duebook.anonymize_reminder_setter() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.reminders set set_by = '00000000-0000-0000-0000-000000000000' where set_by = old.user_id;
  update duebook.computed_reminders set set_by = '00000000-0000-0000-0000-000000000000' where set_by = old.user_id;
  update duebook.computed_reminders set progress = progress - old.user_id::text where progress ? old.user_id::text;
  delete from duebook.notifications where sender_id = old.user_id and moment is null;
  update duebook.notifications set sender_id = '00000000-0000-0000-0000-000000000000' where sender_id = old.user_id;
  delete from duebook.rate_limits where sender_id = old.user_id;
  return old;
end $$;
