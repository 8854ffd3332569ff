-- The profile behind a live Auth session. A first call makes it, with the Inbox.
create or replace function duebook.session_profile(caller uuid, session uuid) returns duebook.profiles
language plpgsql security definer set search_path = '' as $$
declare
  profile duebook.profiles;
begin
  select p.* into profile
  from auth.sessions s
  join auth.users u on u.id = caller
  left join duebook.profiles p on p.user_id = caller
  where s.id = session and (s.user_id = caller) is true  -- so that the session is found by its id, not among the user's
    and (s.not_after is null or s.not_after > now())
    and (u.banned_until is null or u.banned_until <= now())
    and u.deleted_at is null
    and (s.oauth_client_id is null or (select c.deleted_at is null from auth.oauth_clients c where c.id = s.oauth_client_id));
  if not found then
    raise 'The session has ended.' using errcode = 'DB401';
  end if;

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
  return profile;
end $$;

grant execute on function duebook.session_profile to duebook_server;
