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
    'kind', n.kind, 'title', t.title, 'list_name', t.list_name, 'due_on', t.due_on, 'due_at', t.due_at, 'deadline', t.deadline,
    'by', (select name from duebook.member_names(t.list_id) where n.moment is null and user_id = n.sender_id),
    'comment', (select left(text, 1000) from duebook.comments where id = n.comment_id),
    'can_finish', t.can_edit and t.open_until = 'infinity', 'is_recipient', t.is_recipient,
    'secret', duebook.new_reminder_link(t.user_id, t.id, t.occurrence, clock)) order by place)
  into items
  from jsonb_array_elements(delivery.items) with ordinality stored (item, place),
    jsonb_populate_record(null::duebook.notifications, item || jsonb_build_object('user_id', delivery.user_id)) n,
    lateral (select * from duebook.member_todos where id = n.todo_id and user_id = n.user_id offset 0) t
  where duebook.notification_applies(n);
  if items is null and delivery.items <> '[]' then  -- only a test has none
    return null;
  end if;

  return jsonb_build_object(
    'id', delivery.id, 'message_id', delivery.message_id, 'route', delivery.route, 'attempt', delivery.attempts + 1,
    'leased_at', clock, 'rings_at', delivery.rings_at, 'timezone', recipient.zone, 'items', coalesce(items, '[]'),
    'more', delivery.more, 'device', device, 'mailbox', case when device is null then jsonb_build_object(
      'address', recipient.email, 'unsubscribe_secret', duebook.new_reminder_link(delivery.user_id, null, null, clock)) end);
end $$;
