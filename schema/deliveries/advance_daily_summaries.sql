-- Schedules each of these summaries as a sender has worked out, and first queues it if it has a `day` to tell of.
-- One that another sender or its user has changed meanwhile is left alone. A day with nothing to do has no message.
create or replace function duebook.advance_daily_summaries(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  step record;
  list_ids text[];
begin
  for step in
    select * from jsonb_to_recordset(request -> 'steps') as (
      user_id uuid, was_at timestamptz, next_day date, next_at timestamptz,
      day date, day_starts timestamptz, day_ends timestamptz)
  loop
    update duebook.daily_summaries set day = step.next_day, ring_at = step.next_at where user_id = (
      select user_id from duebook.daily_summaries where user_id = step.user_id and ring_at = step.was_at for update skip locked);
    continue when not found or step.day is null;

    list_ids := array(
      select id from duebook.members join duebook.lists on id = list_id where user_id = step.user_id and not archived);
    perform duebook.queue_message(
      step.user_id, jsonb_agg(jsonb_build_object('kind', 'today', 'todo_id', id) order by
        id in (select unnest(duebook.overdue_todos(list_ids, step.day, step.day_starts))), due_at, priority, position),
      greatest(step.was_at, step.day_starts), clock)
    from duebook.todos
    where id = any (array(select unnest(duebook.agenda_todos(list_ids, step.day, step.day, step.day_ends))))
      and coalesce(assignee_id, step.user_id) = step.user_id
    having count(*) > 0;
  end loop;
  return 'null';
end $$;

grant execute on function duebook.advance_daily_summaries to duebook_server;
