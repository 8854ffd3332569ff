-- Queues one message for each of a user's devices, and as an email that waits a minute for one of them to take it.
-- It keeps the first twenty `items`, and counts the rest.
create or replace function duebook.queue_message(recipient uuid, items jsonb, rings_at timestamptz, clock timestamptz)
returns uuid language plpgsql set search_path = '' as $$
declare
  message uuid := gen_random_uuid();
  shown jsonb := jsonb_path_query_array(items, '$[0 to 19]');
  more integer := jsonb_array_length(items) - jsonb_array_length(shown);
  email_at timestamptz;
begin
  insert into duebook.deliveries (message_id, user_id, device_id, route, push_key, items, more, rings_at, try_at)
  select message, recipient, id, service, push_key, shown, more, rings_at, clock from duebook.devices
  where user_id = recipient and push_key <> '';
  email_at := case when found then clock + interval '1 minute' else clock end;

  insert into duebook.deliveries (message_id, user_id, route, push_key, items, more, rings_at, try_at)
  select message, recipient, 'email', '', shown, more, rings_at, email_at
  from duebook.profiles where user_id = recipient and email_reminders;
  return message;
end $$;
