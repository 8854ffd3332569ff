-- Schedules each of these digests as a sender has worked out, and first queues it if it has a `day` to tell of.
-- One that another sender or its user has changed meanwhile is left alone. A day with nothing to do has no message.
create or replace function duebook.advance_digests(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  step record;
  list_ids text[];
  waiting text[];
  items jsonb;
begin
  for step in
    select * from jsonb_to_recordset(request -> 'steps') as (
      user_id uuid, was_at timestamptz, next_day date, next_at timestamptz,
      day date, day_starts timestamptz, day_ends timestamptz)
  loop
    update duebook.digests set day = step.next_day, ring_at = step.next_at where user_id = (
      select user_id from duebook.digests where user_id = step.user_id and ring_at = step.was_at for update skip locked);
    continue when not found or step.day is null;

    list_ids := array(select list_id from duebook.members where user_id = step.user_id);
    waiting := duebook.waiting_todos(list_ids, step.day);
    select jsonb_agg(jsonb_build_object('kind', 'today', 'todo_id', t.id) order by
      (least(t.due_on, t.deadline) < step.day or t.due_at < step.day_starts) is true, t.due_at, t.priority, t.position)
    into items
    from duebook.member_todos t
    where t.list_id = any (list_ids) and t.open_until = 'infinity'
      and t.user_id = step.user_id and coalesce(t.assignee_id, step.user_id) = step.user_id
      and (t.deadline < step.day or t.id not in (select unnest(waiting))
        and (t.due_on <= step.day or t.due_at < step.day_ends or step.day in (t.deadline, t.start)));
    if items is not null then
      perform duebook.queue_message(step.user_id, items, jsonb_array_length(items), greatest(step.was_at, step.day_starts), clock);
    end if;
  end loop;
  return 'null';
end $$;

grant execute on function duebook.advance_digests to duebook_server;
