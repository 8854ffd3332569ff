-- All that is needed to send an event, as things stand now. Null if its subscription or credential has ended, or if
-- the subscriber may no longer see any of its todos.
create or replace function duebook.compose_event(delivery duebook.deliveries, clock timestamptz) returns jsonb
language plpgsql stable set search_path = '' as $$
declare
  s duebook.subscriptions;
  lists text[];
  tasks jsonb;
begin
  select * into s from duebook.subscriptions where id = delivery.subscription_id;
  if not (case when s.token_id is null then duebook.is_connected(s.session_id) else exists (select from duebook.live_token(s.token_id)) end)
    or delivery.rings_at <= clock - interval '24 hours'
  then
    return null;
  end if;
  lists := duebook.subscribed_lists(s, clock);

  select jsonb_agg(jsonb_build_object(
    'id', t.id, 'title', t.title, 'list', coalesce(t.list_name, 'Inbox'), 'due_on', t.due_on, 'due_at', t.due_at,
    'cancelled', t.cancelled, 'comment', left(c.text, 1000), 'assignee', names.assignee, 'by', names.actor) order by item.place)
  into tasks
  from rows from (jsonb_to_recordset(delivery.items) as (todo_id text, comment_id text, actor uuid))
      with ordinality item (todo_id, comment_id, actor, place)
    cross join lateral (select * from duebook.member_todos where id = item.todo_id and user_id = s.user_id offset 0) t
    cross join lateral (
      select min(name) filter (where user_id = t.assignee_id) as assignee, min(name) filter (where user_id = item.actor) as actor
      from duebook.member_names(t.list_id)) names
    left join lateral (select text from duebook.comments where id = item.comment_id offset 0) c on true
  where t.list_id = any (lists) and (item.comment_id is null or c.text is not null);

  return case when tasks is not null then jsonb_build_object(
    'id', delivery.id, 'message_id', delivery.message_id, 'route', delivery.route, 'attempt', delivery.attempts + 1,
    'leased_at', clock, 'rings_at', delivery.rings_at, 'event', s.event,
    'timezone', (select coalesce(timezone, 'UTC') from duebook.profiles where user_id = s.user_id),
    'webhook', jsonb_build_object('subscription_id', s.id, 'url', s.url, 'secret', s.secret),
    'tasks', jsonb_path_query_array(tasks, '$[0 to 19]'), 'count', jsonb_array_length(tasks) + delivery.more) end;
end $$;
