-- Checks the session, then takes the user's role and claims for the rest of the transaction. Returns their profile.
create or replace function duebook.become_user(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  caller jsonb := request -> 'caller';
  session record;
  profile duebook.profiles;
  hinted_zone text;
  token_access text := '';
  token_list text;
begin
  case caller ->> 'credential'
    when 'reminder_link' then session := duebook.link_holder(caller || jsonb_build_object('now', request -> 'now'));
    when 'assistant', 'browser' then session := duebook.live_session(
      (caller ->> 'user_id')::uuid, (caller ->> 'session_id')::uuid, caller ->> 'credential' = 'browser');
    when 'personal_token' then
      session := duebook.token_holder(caller);
      token_access := session.access;
      token_list := session.list_id;
  end case;
  profile := session.profile;
  -- A write stores the hint, and a token changes no setting.
  if profile.timezone is null and token_access = '' and duebook.knows_zone(request ->> 'zone_hint') then
    hinted_zone := request ->> 'zone_hint';
  end if;
  -- The whole request context, so that nothing passes from one request of a batch to the next.
  perform set_config('request.jwt.claims', '{"sub":"' || profile.user_id::text || '"}', true),
    set_config('duebook.now', request ->> 'now', true),
    set_config('duebook.timezone', coalesce(profile.timezone, hinted_zone, 'UTC'), true),
    set_config('duebook.assistant', coalesce(session.assistant, ''), true),
    set_config('duebook.credential', coalesce(caller ->> 'token_id', caller ->> 'session_id', ''), true),
    set_config('duebook.token_access', token_access, true),
    set_config('duebook.token_list', coalesce(token_list, ''), true),
    set_config('role', 'authenticated', true),
    -- What begin_save notes must last through a large save, which is several requests in a transaction of its own.
    case when (request -> 'continues')::boolean is not true then array[
      set_config('duebook.action', '', true), set_config('duebook.from_app', '', true),
      set_config('duebook.watched', '', true), set_config('duebook.zone_changed', 'off', true)] end;
  return json_build_object(
    'user_id', profile.user_id, 'display_name', profile.display_name, 'timezone', profile.timezone,
    'has_feed', profile.feed_hash is not null, 'hinted_zone', hinted_zone, 'only_list', token_list,
    'digest', profile.digest, 'email_reminders', profile.email_reminders,
    'email_confirmed', session.email_confirmed, 'push_keys', profile.push_keys);
end $$;

grant execute on function duebook.become_user to duebook_server;
