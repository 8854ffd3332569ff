-- All that is needed to send a delivery, as things stand now. Null if it has nothing left to say, or nowhere to go.
create or replace function duebook.compose_delivery(delivery duebook.deliveries, clock timestamptz) returns jsonb
language plpgsql set search_path = '' as $$
declare
  recipient record;
  device jsonb;
  item record;
  told jsonb;
  items jsonb := '[]';
  is_test boolean := delivery.items = '[]';
begin
  select coalesce(p.timezone, 'UTC') as zone, case when p.email_reminders and u.email_confirmed_at is not null then u.email end as email
  into recipient
  from duebook.profiles p join auth.users u on u.id = p.user_id
  where p.user_id = delivery.user_id and (u.banned_until is null or u.banned_until <= now()) and u.deleted_at is null;
  if not found or delivery.rings_at <= clock - interval '24 hours' then
    return null;
  elsif delivery.device_id is not null then
    select jsonb_build_object('endpoint', d.endpoint, 'public_key', d.public_key, 'auth_secret', d.auth_secret) into device
    from duebook.devices d join auth.sessions s on s.id = d.session_id
    where d.id = delivery.device_id and (s.not_after is null or s.not_after > now());
    if not found then
      return null;
    end if;
  elsif coalesce(recipient.email, '') = '' then
    return null;
  end if;

  for item in select * from jsonb_to_recordset(delivery.items) as (kind text, todo_id text, moment timestamptz, comment_id text, assigner text) loop
    select jsonb_build_object(
      'kind', item.kind, 'title', t.title, 'list_name', t.list_name, 'due_on', t.due_on, 'due_at', t.due_at,
      'deadline', t.deadline, 'by', coalesce(c.author, item.assigner), 'comment', c.text,
      'can_finish', t.can_edit and t.open_until = 'infinity', 'is_recipient', t.is_recipient,
      'secret', duebook.new_reminder_link(t.user_id, t.id, t.occurrence, clock))
    into told
    from duebook.member_todos t left join lateral (
      select left(c.text, 1000) as text, (select display_name from duebook.profiles where user_id = c.author_id) as author
      from duebook.comments c where item.kind = 'comment' and c.todo_id = item.todo_id and c.id = item.comment_id) c on true
    where t.id = item.todo_id and t.user_id = delivery.user_id and case item.kind
      when 'reminder' then t.open_until = 'infinity' and t.is_recipient and item.moment = any (t.moments)
      when 'assigned' then t.open_until = 'infinity' and t.assignee_id = t.user_id
      when 'comment' then c.text is not null and t.assignee_id = t.user_id
      when 'today' then t.open_until = 'infinity'
    end;
    if found then
      items := items || told;
    end if;
  end loop;
  if items = '[]' and not is_test then
    return null;
  end if;

  return jsonb_build_object(
    'id', delivery.id, 'message_id', delivery.message_id, 'route', delivery.route, 'attempt', delivery.attempts + 1,
    'leased_at', clock, 'rings_at', delivery.rings_at, 'timezone', recipient.zone, 'items', items, 'more', delivery.more, 'device', device,
    'mailbox', case when device is null then jsonb_build_object(
      'address', recipient.email, 'unsubscribe_secret', duebook.new_reminder_link(delivery.user_id, null, null, clock)) end);
end $$;
