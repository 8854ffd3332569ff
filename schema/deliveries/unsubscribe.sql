-- Whether the user of an unsubscribe link gets email, after turning it off if `stop`. Null for any other secret.
create or replace function duebook.unsubscribe(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  subscriber uuid := (
    select user_id from duebook.live_reminder_link(request ->> 'secret_hash', (request ->> 'now')::timestamptz)
    where todo_id is null);
begin
  if (request -> 'stop')::boolean then
    update duebook.profiles set email_reminders = false where user_id = subscriber;
  end if;
  return (select to_json(email_reminders) from duebook.profiles where user_id = subscriber);
end $$;

grant execute on function duebook.unsubscribe to duebook_server;
