-- Stores each step that a sender has worked out, and notifies of its `rings`. One that is out of date is left alone.
create or replace function duebook.advance_computed_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  step record;
  setter uuid;
begin
  for step in
    select * from jsonb_to_recordset(request -> 'steps') as (
      todo_id text, since timestamptz, was_at timestamptz, wake_at timestamptz, progress jsonb, rings jsonb)
  loop
    update duebook.computed_reminders set (wake_at, progress) = (step.wake_at, step.progress) where todo_id = (
      select todo_id from duebook.computed_reminders
      where todo_id = step.todo_id and (since = step.since and wake_at = step.was_at) is true for update skip locked)
    returning set_by into setter;
    continue when not found;

    insert into duebook.notifications (user_id, todo_id, kind, moment, through, is_last, sender_id, ring_at)
    select user_id, step.todo_id, 'computed', moment, through, is_last, coalesce(setter, user_id), moment
    from jsonb_populate_recordset(null::duebook.notifications, step.rings) ring
    where (select true from duebook.profiles where user_id = ring.user_id)
    on conflict (user_id, todo_id, kind, comment_id) do update set (moment, through, is_last, sender_id, ring_at)
      = (excluded.moment, excluded.through, excluded.is_last, excluded.sender_id, excluded.ring_at);

    -- An overdue repeat falls due again at each later time of its series.
    perform duebook.queue_events(subscription, array[step.todo_id], null, null, ring.moment)
    from jsonb_populate_recordset(null::duebook.notifications, step.rings) ring, lateral (
      select s as subscription from duebook.subscriptions s where user_id = ring.user_id and event = 'todo.due' for key share skip locked) due
    where ring.moment = ring.through and (select due_at is not null from duebook.todos where id = step.todo_id);
  end loop;
  return 'null';
end $$;

grant execute on function duebook.advance_computed_reminders to duebook_server;
