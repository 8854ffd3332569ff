-- Queues what time alone has brought since each subscription was last checked: todos that fell due, and those that are
-- ready because their start came or a claim lapsed. Each is checked once a minute. Returns whether any was.
create or replace function duebook.queue_timed_events(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  s duebook.subscriptions;
  lists text[];
  since timestamptz;
  last_day date;
  todo_ids text[];
begin
  for s in
    select * from duebook.subscriptions where checked_at < date_trunc('minute', clock)
    order by checked_at limit (request -> 'batch')::integer for no key update skip locked
  loop
    lists := duebook.subscribed_lists(s, clock);
    since := greatest(s.checked_at, clock - interval '24 hours');
    last_day := duebook.local_day(s.user_id, since);
    if s.event = 'todo.ready' then
      todo_ids := duebook.ready_among(duebook.unready_todos(lists, last_day, since), s.user_id, clock);
    else
      todo_ids := array(
        select id from duebook.todos where list_id = any (lists) and open_until = 'infinity' and due_at > since and due_at <= clock
        union all
        select id from duebook.todos where list_id = any (lists) and open_until = 'infinity' and due_at is null
          and due_on > last_day and due_on <= (select duebook.local_day(s.user_id, clock)));
    end if;
    perform duebook.queue_events(s, todo_ids, null, null, clock);
    update duebook.subscriptions set checked_at = clock where id = s.id;
  end loop;
  return to_json(found);
end $$;

grant execute on function duebook.queue_timed_events to duebook_server;
