-- Checks the session, then becomes the user until the transaction ends. Returns their profile.
-- `changing` first waits for the user's other changes; `needs_zone` stops if no zone is stored yet.
create or replace function duebook.enter(caller uuid, session uuid, clock timestamptz, changing boolean, needs_zone boolean)
returns json language plpgsql set search_path = '' as $$
declare
  profile duebook.profiles;
  ignored text;  -- assignment runs without the executor, unlike `perform`
begin
  if changing then
    ignored := pg_advisory_xact_lock(hashtextextended('duebook user ' || caller::text, 0));
  end if;
  profile := duebook.session_profile(caller, session);
  if needs_zone and profile.timezone is null then
    raise 'No time zone is stored.' using errcode = 'DB428';
  end if;
  ignored := set_config('request.jwt.claims', '{"sub":"' || caller::text || '"}', true);
  ignored := set_config('duebook.now', clock::text, true);
  ignored := set_config('duebook.timezone', coalesce(profile.timezone, 'UTC'), true);
  ignored := set_config('duebook.near_todo_limit', profile.near_todo_limit::text, true);
  ignored := set_config('role', 'authenticated', true);
  return json_build_object(
    'user_id', caller, 'display_name', profile.display_name, 'timezone', profile.timezone,
    'has_feed', profile.feed_hash is not null);
end $$;

grant execute on function duebook.enter to duebook_server;
