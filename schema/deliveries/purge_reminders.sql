-- Deletes one batch of what is too old to ring or to matter, for all users. Returns whether there may be more.
create or replace function duebook.purge_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  expired record;
  deleted integer;
begin
  for expired in values
    ('reminders', 'ring_at < $1 - interval ''24 hours'''),
    ('reminders', 'ring_at is null and moment < $1 - interval ''48 hours'''),  -- a change of zone moves one by 26 at most
    ('notifications', 'ring_at < $1 - interval ''24 hours'''),
    ('deliveries', 'rings_at < $1 - interval ''24 hours'''),
    ('email_counts', 'hour < $1 - interval ''48 hours'''),
    ('reminder_links', 'expires_at < $1'),
    ('subscriptions', 'expires_at < $1'),
    ('rate_limits', 'full_at < $1')
  loop
    execute format('delete from duebook.%1$I where ctid = any (array(
      select ctid from duebook.%1$I where %2$s limit 5000 for update skip locked))', expired.column1, expired.column2)
    using duebook.reminder_clock((request ->> 'now')::timestamptz);
    get diagnostics deleted = row_count;
    exit when deleted = 5000;
  end loop;
  return to_json(deleted = 5000);
end $$;

grant execute on function duebook.purge_reminders to duebook_server;
