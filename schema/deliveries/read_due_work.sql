-- A batch of the daily summaries and of the computed reminders that are due, with all that a sender needs to advance them.
create or replace function duebook.read_due_work(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  batch integer := request -> 'batch';
begin
  return json_build_object(
    'now', clock,
    'summaries', array(
      select (
        select json_build_object('user_id', d.user_id, 'day', d.day, 'ring_at', d.ring_at, 'at', digest, 'timezone', timezone)
        from duebook.profiles where user_id = d.user_id)
      from duebook.daily_summaries d where ring_at <= clock order by ring_at limit batch),
    'computed', array(
      select json_build_object(
        'since', since, 'wake_at', wake_at, 'progress', progress,
        'todo', (select to_jsonb(t) - 'notes' - 'search' from duebook.todos t where id = c.todo_id),
        'members', array(
          select json_build_object(
            'user_id', t.user_id, 'is_recipient', is_recipient,
            'timezone', (select coalesce(timezone, 'UTC') from duebook.profiles where user_id = t.user_id))
          from duebook.member_todos t where id = c.todo_id))
      from duebook.computed_reminders c where wake_at <= clock order by wake_at limit batch));
end $$;

grant execute on function duebook.read_due_work to duebook_server;
