-- Queues a batch of the digests that are due, and schedules the next of each. A day with nothing to do has none.
create or replace function duebook.gather_digests(clock timestamptz, batch integer) returns void
language plpgsql set search_path = '' as $$
declare
  due record;
  today date;
  next_day date;
  list_ids text[];
  waiting text[];
  items jsonb;
begin
  for due in
    select d.*, p.digest, coalesce(p.timezone, 'UTC') as zone
    from duebook.digests d join duebook.profiles p using (user_id)
    where d.ring_at <= clock order by d.ring_at limit batch for update of d skip locked
  loop
    today := clock at time zone due.zone;
    -- Once its day is over, the new day's digest stands in for it.
    if due.day >= today then
      list_ids := array(select list_id from duebook.members where user_id = due.user_id);
      waiting := duebook.waiting_todos(list_ids, today);
      select jsonb_agg(jsonb_build_object('kind', 'today', 'todo_id', t.id)
        order by least(d.due_day, t.deadline, today) < today, t.due_at, t.priority, t.position) into items
      from duebook.member_todos t, lateral (select coalesce(t.due_on, (t.due_at at time zone due.zone)::date) as due_day) d
      where t.list_id = any (list_ids) and t.open_until = 'infinity'
        and t.user_id = due.user_id and coalesce(t.assignee_id, due.user_id) = due.user_id
        and (t.deadline < today or (d.due_day <= today or today in (t.deadline, t.start)) and t.id not in (select unnest(waiting)));
      if items is not null then
        perform duebook.queue_message(due.user_id, items, jsonb_array_length(items), due.ring_at, clock);
      end if;
    end if;
    next_day := greatest(due.day + 1, today);
    update duebook.digests set day = next_day, ring_at = duebook.local_instant(next_day + due.digest, due.zone)
    where user_id = due.user_id;
  end loop;
end $$;
