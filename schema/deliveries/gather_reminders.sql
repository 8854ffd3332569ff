-- Turns the reminders and notices that are due, of a batch of people, into one message each.
create or replace function duebook.gather_reminders(clock timestamptz, batch integer) returns void
language plpgsql set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  most_rows constant integer := 10000;  -- so that one person's flood cannot outlast the statement's time
  people integer[] := array(select person from duebook.reminders where ring_at <= clock order by ring_at, person limit batch);
  noticed uuid[] := array(select user_id from duebook.notices where ring_at <= clock order by ring_at, user_id limit batch);
  message record;
begin
  for message in
    with due_reminders as materialized (
      select * from duebook.reminders where ring_at <= clock and person = any (people)
      order by ring_at, person limit most_rows for update skip locked
    ), due_notices as materialized (
      select * from duebook.notices where ring_at <= clock and user_id = any (noticed)
      order by ring_at, user_id limit most_rows for update skip locked
    ), due as (
      -- Here and below, `limit` keeps a subquery a look-up for each row. With no recipient, the row is dropped.
      select false as is_notice, r.todo_id, r.moment, null as comment_id, r.ring_at, t.user_id,
        coalesce(r.set_by, t.user_id) as sender_id, t.position
      from due_reminders r left join lateral (
        select user_id, position from duebook.member_todos where id = r.todo_id and is_recipient limit 1) t on true
      union all
      select true, n.todo_id, null, n.comment_id, n.ring_at, n.user_id, n.sender_id, (
        select position from duebook.member_todos where id = n.todo_id and user_id = n.user_id and assignee_id = n.user_id)
      from due_notices n
    ), judged as materialized (
      select due.*, cap.refill, due.position is not null and due.ring_at > clock - interval '24 hours' as is_wanted,
        greatest(clock, (
          select a.full_at - (cap.burst - 1) * cap.refill from duebook.allowances a
          where (a.sender_id, a.user_id, a.for_notices) = (due.sender_id, due.user_id, due.is_notice))) as allowed_at
      from due, lateral (
        select case when sender_id = user_id then 60 else 12 end as burst,
          case when sender_id = user_id then interval '5 minutes' else interval '1 hour' end as refill) cap
    ), ringing as materialized (
      select * from judged where is_wanted and allowed_at = clock
    ), reminders_rung_or_held as (
      -- What is over a cap waits, and then goes with all else that has waited.
      update duebook.reminders r set ring_at = case when j.is_wanted and j.allowed_at > clock then j.allowed_at end
      from judged j where not j.is_notice and (r.todo_id, r.moment) = (j.todo_id, j.moment)
    ), notices_held as (
      update duebook.notices n set ring_at = j.allowed_at from judged j
      where j.is_wanted and j.allowed_at > clock and (n.user_id, n.todo_id, n.comment_id) = (j.user_id, j.todo_id, j.comment_id)
    ), notices_rung as (
      delete from duebook.notices n using judged j
      where not (j.is_wanted and j.allowed_at > clock) and (n.user_id, n.todo_id, n.comment_id) = (j.user_id, j.todo_id, j.comment_id)
    ), spent as (
      insert into duebook.allowances as a select distinct sender_id, user_id, is_notice, clock + refill from ringing
      on conflict (sender_id, user_id, for_notices) do update set full_at = greatest(a.full_at, clock) + (excluded.full_at - clock)
    ), latest as (
      -- Several moments of one todo, as after downtime, ring as one.
      select distinct on (user_id, todo_id, comment_id) * from ringing order by user_id, todo_id, comment_id, moment desc
    )
    select user_id, count(*) as total, max(ring_at) as rings_at,
      jsonb_agg(jsonb_build_object(
        'kind', case when not is_notice then 'reminder' when comment_id = '' then 'assigned' else 'comment' end,
        'todo_id', todo_id, 'moment', moment, 'comment_id', comment_id,
        'assigner', case when comment_id = '' then (select display_name from duebook.profiles p where p.user_id = sender_id) end
      ) order by sender_id <> user_id, is_notice, ring_at, position) as items
    from latest group by user_id
  loop
    perform duebook.queue_message(message.user_id, message.items, message.total, message.rings_at, clock);
  end loop;
end $$;
