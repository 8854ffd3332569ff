-- Marks up to `most` due reminders as rung, and makes each a notification for its recipients. Returns how many it took.
create or replace function duebook.fan_out_reminders(clock timestamptz, most integer) returns integer
language sql set search_path = '' as $$
  with due as (
    select * from duebook.reminders where ring_at <= clock order by ring_at limit most for update skip locked
  ), notified as (
    insert into duebook.notifications (user_id, todo_id, kind, moment, sender_id, ring_at)
    select distinct on (t.user_id, r.todo_id, t.kind) t.user_id, r.todo_id, t.kind, r.moment, coalesce(r.set_by, t.user_id), r.ring_at
    from due r, lateral (
      select user_id, case when r.moment = any (remind_at) then 'remind_at' else 'reminder' end as kind
      from duebook.member_todos where id = r.todo_id and is_recipient offset 0) t
    order by t.user_id, r.todo_id, t.kind, r.moment desc
    on conflict (user_id, todo_id, kind, comment_id)
      do update set (moment, sender_id, ring_at) = (excluded.moment, excluded.sender_id, excluded.ring_at)
  ), rung as (
    update duebook.reminders r set ring_at = null from due where (r.todo_id, r.moment) = (due.todo_id, due.moment)
  )
  select count(*) from due
$$;
