-- A message with no items is a test. Its email is a message of its own, so that it goes whatever the devices do.
create or replace function duebook.queue_test_message(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  message uuid;
begin
  perform duebook.require_right('account');
  message := duebook.queue_message(duebook.me(), '[]', clock, clock);
  update duebook.deliveries set message_id = gen_random_uuid(), try_at = clock where message_id = message and device_id is null;
  return 'null';
end $$;

grant execute on function duebook.queue_test_message to authenticated;
