-- Makes or refreshes a subscription of the caller's credential, and returns when it expires. Null if the user has
-- the `most` already. A token for one list subscribes to that list, whatever it asks for.
create or replace function duebook.save_subscription(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  credential uuid := current_setting('duebook.credential');
  is_token boolean := current_setting('duebook.token_access') <> '';
  list text := coalesce(nullif(current_setting('duebook.token_list'), ''), request ->> 'list_id');
  expiry timestamptz := clock + (request ->> 'lifetime')::interval;
begin
  if list not in (select duebook.my_list_ids('viewer')) then
    raise insufficient_privilege;
  end if;
  perform pg_advisory_xact_lock(hashtextextended('duebook subscriptions ' || me, 0));
  delete from duebook.subscriptions where user_id = me and expires_at <= clock;
  if (select count(*) from duebook.subscriptions where user_id = me and not stopped and id <> request ->> 'id')
    >= (request -> 'most')::integer
  then
    return 'null';
  end if;
  insert into duebook.subscriptions as known
    (id, user_id, session_id, token_id, subscriber, event, list_id, tag_key, mine, url, secret, created_at, expires_at, checked_at)
  values (
    request ->> 'id', me, case when not is_token then credential end, case when is_token then credential end,
    current_setting('duebook.assistant'), request ->> 'event', list, request ->> 'tag_key', (request -> 'mine')::boolean,
    request ->> 'url', request ->> 'secret', clock, expiry, case when request ->> 'event' in ('todo.ready', 'todo.due') then clock end)
  on conflict (id) do update set (list_id, secret, expires_at) = (excluded.list_id, excluded.secret, excluded.expires_at)
  where coalesce(known.token_id, known.session_id) = credential;
  return to_json(expiry);
end $$;

grant execute on function duebook.save_subscription to authenticated;
