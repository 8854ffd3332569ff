-- Deletes one batch of what is too old to ring or to matter, for all users. Returns whether there may be more.
create or replace function duebook.sweep_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  too_late timestamptz := clock - interval '24 hours';
  batch constant integer := 5000;
  deleted integer;
begin
  delete from duebook.email_counts where hour < clock - interval '48 hours';
  with missed as (
    delete from duebook.reminders where ctid = any (array(
      select ctid from duebook.reminders where ring_at < too_late limit batch for update skip locked)) returning 1
  ), rung as (
    -- No change of zone moves a moment by more than 26 hours.
    delete from duebook.reminders where ctid = any (array(
      select ctid from duebook.reminders where ring_at is null and moment < clock - interval '48 hours'
      limit batch for update skip locked)) returning 1
  ), notices as (
    delete from duebook.notices where ctid = any (array(
      select ctid from duebook.notices where ring_at < too_late limit batch for update skip locked)) returning 1
  ), deliveries as (
    delete from duebook.deliveries where ctid = any (array(
      select ctid from duebook.deliveries where rings_at < too_late limit batch for update skip locked)) returning 1
  ), links as (
    delete from duebook.reminder_links where ctid = any (array(
      select ctid from duebook.reminder_links where expires_at < clock limit batch for update skip locked)) returning 1
  ), allowances as (
    delete from duebook.allowances where ctid = any (array(
      select ctid from duebook.allowances where full_at < clock limit batch for update skip locked)) returning 1
  )
  select count(*) into deleted from (
    table missed union all table rung union all table notices union all table deliveries union all table links
    union all table allowances) gone;
  return to_json(deleted >= batch);
end $$;

grant execute on function duebook.sweep_reminders to duebook_server;
