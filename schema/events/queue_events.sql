-- Queues an event for each of these todos that the subscription covers, or one for them all if they are over twenty.
-- A delivery names at most 200 todos, and counts the rest. What is on hold does not fall due.
create or replace function duebook.queue_events(
  s duebook.subscriptions, todo_ids text[], comment_ids text[], actor uuid, clock timestamptz)
returns void language plpgsql set search_path = '' as $$
declare
  lists text[];
  on_hold text[] := '{}';
begin
  if (cardinality(todo_ids) > 0) is not true then
    return;
  end if;
  lists := duebook.subscribed_lists(s, clock);
  if s.event = 'todo.due' then
    on_hold := duebook.on_hold_todos(lists, duebook.local_day(s.user_id, clock));
  end if;
  insert into duebook.deliveries (message_id, user_id, subscription_id, route, push_key, items, more, rings_at, try_at)
  select gen_random_uuid(), s.user_id, s.id, 'webhook', '',
    jsonb_agg(jsonb_build_object('todo_id', todo_id, 'comment_id', comment_id, 'actor', actor) order by place) filter (where place <= 200),
    count(*) filter (where place > 200), clock, clock
  from (
    select todo_id, comment_id, row_number() over (order by t.position) as place, count(*) over () as total
    from unnest(todo_ids, comment_ids) given (todo_id, comment_id), lateral (select * from duebook.todos where id = todo_id offset 0) t
    where t.list_id = any (lists) and t.trashed_at is null and t.id not in (select unnest(on_hold))
      and (s.tag_key is null or s.tag_key = any (t.tag_keys)) and (not s.mine or coalesce(t.assignee_id = s.user_id, true))) covered
  group by case when total <= 20 then place end order by min(place);
end $$;
