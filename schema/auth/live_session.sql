-- The profile behind a live Auth session, and the name of the assistant whose session it is, if any.
-- A first call makes the profile, with the Inbox.
create or replace function duebook.live_session(
  caller uuid, session uuid, in_browser boolean, out profile duebook.profiles, out assistant text, out email_confirmed boolean)
language plpgsql security definer set search_path = '' as $$
declare
  found_session record;
begin
  select p as profile, case when s.oauth_client_id is not null then coalesce(c.client_name, '') end as assistant,
         granted.audience is not null and (granted.last_used_at > now() - interval '5 minutes') is not true as was_idle,
    u.email_confirmed_at is not null as email_confirmed
  into found_session
  from auth.sessions s
  join auth.users u on u.id = caller
  left join duebook.profiles p on p.user_id = caller
  -- `offset 0`, or a plan made while there were few clients would read them all.
  left join lateral (select id, client_name, deleted_at from auth.oauth_clients where id = s.oauth_client_id offset 0) c on true
  left join duebook.session_audiences granted on granted.session_id = session
  where s.id = session and (s.user_id = caller) is true  -- so that the session is found by its id, not among the user's
    and (s.not_after is null or s.not_after > now())
    and (u.banned_until is null or u.banned_until <= now())
    and u.deleted_at is null
    -- An assistant's session opens no page, however its token was minted.
    and (s.oauth_client_id is null or (not in_browser and c.id is not null and c.deleted_at is null));
  if not found then
    raise 'The session has ended.' using errcode = 'DB401';
  end if;
  profile := found_session.profile;
  assistant := found_session.assistant;
  if found_session.was_idle then  -- /account shows it. Calls that arrive together do not wait for each other.
    update duebook.session_audiences set last_used_at = now() where session_id = (
      select session_id from duebook.session_audiences where session_id = session for no key update skip locked);
  end if;
  email_confirmed := found_session.email_confirmed;

  if profile.user_id is null then
    insert into duebook.profiles (user_id, display_name)
    values (caller, 'Member ' || 1000 + floor(random() * 9000)) on conflict do nothing;
    if found then
      with inbox as (
        insert into duebook.lists (id, name, name_key, inbox)
        values (right(gen_random_uuid()::text, 12), 'Inbox', 'inbox', true) returning *
      )
      insert into duebook.members (user_id, list_id, role, name, name_key)
      select caller, id, 'owner', name, name_key from inbox;
    end if;
    select * into profile from duebook.profiles where user_id = caller;
  end if;
end $$;

grant execute on function duebook.live_session to duebook_server;
