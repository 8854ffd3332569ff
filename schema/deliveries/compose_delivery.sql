-- All that is needed to send a delivery, as things stand now. Null if it has nothing left to say, or nowhere to go.
create or replace function duebook.compose_delivery(delivery duebook.deliveries, clock timestamptz) returns jsonb
language plpgsql set search_path = '' as $$
declare
  recipient record;
  device jsonb;
  items jsonb;
begin
  select coalesce(p.timezone, 'UTC') as zone, case when p.email_reminders then nullif(u.confirmed_email, '') end as email
  into recipient from duebook.profiles p, duebook.active_user(delivery.user_id) u where p.user_id = delivery.user_id;
  if not found or delivery.rings_at <= clock - interval '24 hours' then
    return null;
  end if;
  select jsonb_build_object('endpoint', endpoint, 'public_key', public_key, 'auth_secret', auth_secret) into device
  from duebook.devices where id = delivery.device_id and duebook.is_browser_session(session_id, user_id);
  if device is null and (delivery.device_id is not null or recipient.email is null) then
    return null;
  end if;

  select jsonb_agg(jsonb_build_object(
    'kind', case
      when n.moment is not null then 'reminder'
      when n.kind = 'closed' and t.cancelled then 'cancelled'
      -- The rotation chose them, unless they stand in for someone.
      when n.kind = 'assigned' and (select rotation[turn + 1] = assignee_id from duebook.todos where id = t.id) then 'turn'
      else n.kind end,
    'title', t.title, 'list_name', t.list_name, 'due_on', t.due_on, 'due_at', t.due_at, 'deadline', t.deadline,
    'by', (select name from duebook.member_names(t.list_id) where n.moment is null and user_id = n.sender_id),
    'is_own', n.sender_id is not distinct from t.user_id, 'through', n.through, 'is_last', n.is_last is true,
    'comment', (select left(text, 1000) from duebook.comments where id = n.comment_id),
    'can_finish', t.can_edit and t.open_until = 'infinity',
    'secret', duebook.new_reminder_link(
      t.user_id, clock, t.id, t.occurrence, coalesce(n.through, n.moment, delivery.rings_at), n.through is not null)
  ) order by n.ordinality)
  into items
  from duebook.current_notifications(
      delivery.user_id, array(select jsonb_populate_recordset(null::duebook.notifications, delivery.items)), clock) with ordinality n,
    lateral (select * from duebook.member_todos where id = n.todo_id and user_id = delivery.user_id offset 0) t;
  if items is null and delivery.items <> '[]' then  -- only a test has none
    return null;
  end if;

  return jsonb_build_object(
    'id', delivery.id, 'message_id', delivery.message_id, 'route', delivery.route, 'attempt', delivery.attempts + 1,
    'leased_at', clock, 'rings_at', delivery.rings_at, 'timezone', recipient.zone, 'items', coalesce(items, '[]'),
    'more', delivery.more, 'device', device, 'mailbox', case when device is null then jsonb_build_object(
      'address', recipient.email, 'unsubscribe_secret', duebook.new_reminder_link(delivery.user_id, clock)) end);
end $$;
