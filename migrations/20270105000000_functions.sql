-- Generated from schema/ by scripts/generate_migration.py.

-- So that a function may name one that is made further down.
set check_function_bodies = off;

-- schema/auth/access_token_hook.sql
-- Auth calls this for every access token that it signs. A browser's is left alone. Auth would make an assistant's a
-- full user token too, so this narrows it to our /mcp, or to nothing if it was asked for another resource.
create or replace function duebook.access_token_hook(event jsonb) returns jsonb
language plpgsql set search_path = '' as $$
declare
  session record;
begin
  -- The session says whose token this is. The `client_id` claim does not: a second factor mints a token without it.
  select id, user_id, oauth_client_id as client_id, scopes into session
  from auth.sessions where id = (event #>> '{claims,session_id}')::uuid and oauth_client_id is not null;
  if not found then
    return event;
  end if;

  -- `openid` adds an ID token, which skips this hook, has no session to end, and which Auth's own API takes as the user.
  if session.scopes ~ '\mopenid\M' then
    return '{"error": {"http_code": 400, "message": "Duebook does not grant the scope openid."}}';
  end if;

  if event ->> 'authentication_method' = 'oauth_provider/authorization_code' then
    -- Auth would still exchange a code whose grant was revoked.
    if not exists (
      select from auth.oauth_consents
      where user_id = session.user_id and client_id = session.client_id and revoked_at is null
    ) then
      return '{"error": {"http_code": 400, "message": "The user has disconnected this client."}}';
    end if;

    -- The event does not say which code is being exchanged, so every code that could be must be for us.
    -- Auth judged expiry a moment ago and by its own clock: codes that have just expired count too.
    insert into duebook.session_audiences (session_id, audience)
    select session.id, deployment.audience
    from duebook.deployment, auth.oauth_authorizations request
    where request.user_id = session.user_id
      and request.client_id = session.client_id
      and request.status = 'approved'
      and request.expires_at > now() - interval '1 minute'
    group by deployment.audience
    having bool_and(
      request.resource is null
      or lower(rtrim(request.resource, '/')) in (deployment.audience, regexp_replace(deployment.audience, '/mcp$', ''))
    );
  end if;

  return jsonb_set(event, '{claims}', (event -> 'claims') || jsonb_build_object(
    'aud', coalesce((select audience from duebook.session_audiences where session_id = session.id), 'nobody'),
    'client_id', session.client_id,
    -- Auth's own API ignores the audience, but refuses a token whose session it cannot parse.
    'session_id', 'uuid:' || session.id,
    -- The Data API, Storage and Realtime become the role that a token names, and no role has this name.
    'role', 'duebook_assistant'
  ));
end $$;

grant execute on function duebook.access_token_hook to supabase_auth_admin;

-- schema/auth/active_user.sql
-- One row if the user is neither banned nor deleted. For functions that run with their owner's rights.
create or replace function duebook.active_user(user_id uuid) returns table (confirmed_email text)
language plpgsql stable rows 1 set search_path = '' as $$
begin
  return query select case when u.email_confirmed_at is not null then u.email::text end from auth.users u
  where u.id = user_id and (u.banned_until is null or u.banned_until <= now()) and u.deleted_at is null;
end $$;

-- schema/auth/begin_restore.sql
-- For restoring a dump, as in docs/running/backup.md. It holds what the triggers keep, so they must not count it again.
create or replace procedure duebook.begin_restore() language plpgsql set search_path = '' as $$
declare
  name text;
begin
  if exists (select from auth.users) then
    raise 'This database has accounts already. Restore into a new project.';
  end if;
  for name in select tablename from pg_tables where schemaname = 'duebook' loop
    execute format('alter table duebook.%I disable trigger user', name);
  end loop;
end $$;

-- schema/auth/delete_account.sql
-- Deleting the Auth user ends their sessions and grants, and takes their profile along.
create or replace function duebook.delete_account(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  perform duebook.require_right('account');
  delete from auth.users where id = duebook.me();
  return 'null';
end $$;

grant execute on function duebook.delete_account to authenticated;

-- schema/auth/delete_sign_in_records.sql
-- What Auth keeps of a deleted user: its audit log, with their address, and sign-ins that they never finished.
create or replace function duebook.delete_sign_in_records() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  entries uuid[];
begin
  with noted as (delete from duebook.auth_log_index where user_id = old.id::text returning entry_id)
  select array_agg(entry_id) into entries from noted;
  if entries is not null then
    delete from auth.audit_log_entries where id = any (entries);
  end if;
  delete from auth.flow_state where user_id = old.id;
  return null;
end $$;

-- schema/auth/disconnect_assistant.sql
-- Ends one of the caller's connections, named by its own id or its session's, whether or not its code was exchanged.
create or replace function duebook.disconnect_assistant(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  wanted uuid := request ->> 'id';
  ended duebook.connections;
  waiting_client uuid;
  connected_client uuid;
begin
  perform duebook.require_right('account');
  -- An exchange that is under way now finds no code in `link_assistant_session`, and ends its own session.
  update duebook.connections set code_hash = null where id = wanted and user_id = duebook.me() returning * into ended;
  delete from auth.oauth_authorizations where authorization_id = ended.authorization_id and user_id = duebook.me()
  returning client_id into waiting_client;
  delete from auth.sessions
  where id = coalesce(ended.session_id, wanted) and user_id = duebook.me() and oauth_client_id is not null
  returning oauth_client_id into connected_client;

  -- With the client's last connection goes Auth's record that the user trusts it.
  delete from auth.oauth_consents consent
  where user_id = duebook.me() and client_id in (waiting_client, connected_client)
    and not exists (select from auth.sessions where user_id = consent.user_id and oauth_client_id = consent.client_id)
    and not exists (
      select from duebook.connections c join auth.oauth_authorizations approved using (authorization_id, user_id)
      where c.user_id = consent.user_id and approved.client_id = consent.client_id and approved.expires_at > now());
  return 'null';
end $$;

grant execute on function duebook.disconnect_assistant to authenticated;

-- schema/auth/find_approved_code.sql
-- What Auth needs to hear in exchange for the code that a client was given. Null if that is spent or withdrawn.
create or replace function duebook.find_approved_code(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  return coalesce((
    select json_build_object(
      'client_id', approved.client_id, 'redirect_uri', c.redirect_uri,
      'auth_code', approved.authorization_code, 'auth_redirect_uri', approved.redirect_uri)
    from duebook.connections c
    join auth.oauth_authorizations approved using (authorization_id, user_id)
    where c.code_hash = request ->> 'code_hash' and approved.status = 'approved'), 'null');
end $$;

grant execute on function duebook.find_approved_code to duebook_server;

-- schema/auth/find_client_document.sql
-- The cached copy of the metadata document at `url`, or null. It is fresh for five minutes, and a fallback for 30 days.
create or replace function duebook.find_client_document(request jsonb) returns json
language sql stable security definer set search_path = '' as $$
  select json_build_object('body', body, 'is_fresh', fetched_at > now() - interval '5 minutes')
  from duebook.client_documents where url = request ->> 'url' and fetched_at > now() - interval '30 days'
$$;

grant execute on function duebook.find_client_document to duebook_server;

-- schema/auth/find_oauth_client.sql
-- A live OAuth client, by its `id` or by the `key` that it is shared under. Null if there is none.
create or replace function duebook.find_oauth_client(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  wanted uuid := coalesce(
    (request ->> 'id')::uuid, (select client_id from duebook.shared_clients where key = request ->> 'key'));
begin
  return coalesce((
    select json_build_object(
      'id', id, 'name', coalesce(client_name, ''), 'redirect_uris', string_to_array(redirect_uris, ','),
      'auth_method', token_endpoint_auth_method)
    from auth.oauth_clients where id = wanted and deleted_at is null), 'null');
end $$;

grant execute on function duebook.find_oauth_client to duebook_server;

-- schema/auth/finish_restore.sql
-- Ends what begin_restore began, in the same transaction.
create or replace procedure duebook.finish_restore() language plpgsql set search_path = '' as $$
declare
  name text;
begin
  -- A dump leaves devices out, so none rings until it is allowed again.
  update duebook.profiles set push_keys = '{}' where push_keys <> '{}';
  for name in select tablename from pg_tables where schemaname = 'duebook' loop
    execute format('alter table duebook.%I enable trigger user', name);
    execute format('analyze duebook.%I', name);
  end loop;
end $$;

-- schema/auth/index_audit_entry.sql
-- An entry is about whoever acted, or about the user on whom an administrator acted.
create or replace function duebook.index_audit_entry() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.auth_log_index (user_id, entry_id)
  select distinct user_id, new.id
  from unnest(array[new.payload ->> 'actor_id', new.payload -> 'traits' ->> 'user_id']) user_id
  where user_id is not null
  on conflict do nothing;
  return null;
end $$;

-- schema/auth/is_browser_session.sql
-- Whether this is a live session of the user, and no assistant's. For functions that run with their owner's rights.
create or replace function duebook.is_browser_session(session uuid, owner uuid) returns boolean
language plpgsql stable set search_path = '' as $$
begin
  return exists (
    select from auth.sessions
    where id = session and (user_id = owner) is true and oauth_client_id is null and (not_after is null or not_after > now()));
end $$;

-- schema/auth/is_connected.sql
-- Whether an assistant could still call with this session. For functions that run with their owner's rights.
create or replace function duebook.is_connected(session uuid) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return exists (
    select from auth.sessions s, duebook.active_user(s.user_id)
    where s.id = session and (s.not_after is null or s.not_after > now()) and (s.oauth_client_id is null or (
      (select deleted_at is null from auth.oauth_clients where id = s.oauth_client_id) and not duebook.is_cut_off(session))));
end $$;

-- schema/auth/is_consent_answered.sql
-- Whether the caller has already pressed Allow or Deny on this request.
create or replace function duebook.is_consent_answered(request jsonb) returns json
language plpgsql set search_path = '' as $$
begin
  return to_json(exists (
    select from duebook.connections where user_id = duebook.me() and request_id = (request ->> 'request_id')::uuid));
end $$;

grant execute on function duebook.is_consent_answered to authenticated;

-- schema/auth/is_cut_off.sql
-- Whether an assistant's session can get no more tokens. For functions that run with their owner's rights.
create or replace function duebook.is_cut_off(session uuid) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return (select audience from duebook.session_audiences where session_id = session) is distinct from (select audience from duebook.deployment)
    -- A replayed refresh token revokes the whole family. Auth's newer kind is a counter on the session.
    or ((select bool_and(revoked) from auth.refresh_tokens where session_id = session) is true
      and (select to_jsonb(s) ->> 'refresh_token_counter' from auth.sessions s where id = session) is null);
end $$;

-- schema/auth/link_assistant_session.sql
-- Ties a new session to the Allow that it came of. False if that was disconnected meanwhile, which ends the session.
create or replace function duebook.link_assistant_session(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  session uuid := request ->> 'session_id';
begin
  update duebook.connections set session_id = session, code_hash = null where code_hash = request ->> 'code_hash';
  if found then
    return 'true';
  end if;
  delete from auth.sessions where id = session and oauth_client_id is not null;
  return 'false';
end $$;

grant execute on function duebook.link_assistant_session to duebook_server;

-- schema/auth/list_assistant_connections.sql
-- The caller's assistants: each live OAuth session, and each Allow whose code could still become one.
-- Auth's list of grants would not do: it outlives sessions, and has one entry for all connections of a client.
create or replace function duebook.list_assistant_connections(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  perform duebook.require_right('account');
  return (
    select coalesce(json_agg(assistant order by allowed_at desc), '[]') from (
      -- A session that did not come through our consent page, like that of `duebook token`, has no row of ours.
      select coalesce(c.id, s.id) as id,
             coalesce(c.client_name, client.client_name, '') as name,
             coalesce(c.redirect_uri, split_part(client.redirect_uris, ',', 1)) as redirect_uri,
             coalesce(c.allowed_at, s.created_at) as allowed_at,
             granted.last_used_at,
             case when duebook.is_cut_off(s.id) then 'cut_off' else 'connected' end as state
      from auth.sessions s
      join auth.oauth_clients client on client.id = s.oauth_client_id and client.deleted_at is null
      left join duebook.connections c on c.session_id = s.id
      left join duebook.session_audiences granted on granted.session_id = s.id
      where s.user_id = duebook.me() and (s.not_after is null or s.not_after > now())
      union all
      select c.id, c.client_name, c.redirect_uri, c.allowed_at, null, 'waiting'
      from duebook.connections c
      join auth.oauth_authorizations approved using (authorization_id, user_id)
      where c.user_id = duebook.me() and approved.expires_at > now()
    ) assistant);
end $$;

grant execute on function duebook.list_assistant_connections to authenticated;

-- schema/auth/live_session.sql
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

-- schema/auth/password_version.sql
-- Changes when the password does, and tells nothing of it: the hash that it digests holds a salt.
create or replace function duebook.password_version(request jsonb) returns json
language sql stable security definer set search_path = '' as $$
  select to_json(left(md5(coalesce(string_agg(encrypted_password, '' order by id), '')), 12)) from auth.users
  -- As Auth's own index has it.
  where instance_id = '00000000-0000-0000-0000-000000000000' and lower(email) = request ->> 'email'
$$;

grant execute on function duebook.password_version to duebook_server;

-- schema/auth/record_consent_answer.sql
-- False if the caller has answered this request before. A denial has no code, and names no client.
create or replace function duebook.record_consent_answer(request jsonb) returns json
language plpgsql set search_path = '' as $$
begin
  -- One that has ended is kept a while, so that going back to its page does not ask again.
  delete from duebook.connections
  where user_id = duebook.me() and session_id is null and allowed_at < now() - interval '1 day';

  insert into duebook.connections (user_id, request_id, client_name, redirect_uri, authorization_id, code_hash)
  values (
    duebook.me(), (request ->> 'request_id')::uuid, request ->> 'client_name', request ->> 'redirect_uri',
    request ->> 'authorization_id', request ->> 'code_hash')
  on conflict (user_id, request_id) do nothing;
  return to_json(found);
end $$;

grant execute on function duebook.record_consent_answer to authenticated;

-- schema/auth/revoke_authorization_codes.sql
-- A new password ends every other session. Auth leaves the codes that could still become one, and knows
-- nothing of personal tokens.
create or replace function duebook.revoke_authorization_codes() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.encrypted_password is distinct from old.encrypted_password then
    delete from auth.oauth_authorizations where user_id = new.id;
    delete from duebook.personal_tokens where user_id = new.id;
  end if;
  return null;
end $$;

-- schema/auth/save_client_document.sql
-- Caches the metadata document at `url`, or forgets it if `body` is null. Only the latest 1,000 are kept.
create or replace function duebook.save_client_document(request jsonb) returns json
language sql security definer set search_path = '' as $$
  delete from duebook.client_documents
  where url = request ->> 'url' or url in (select url from duebook.client_documents order by fetched_at desc offset 999);
  insert into duebook.client_documents (url, body)
  select request ->> 'url', request ->> 'body' where request ->> 'body' is not null on conflict do nothing;
  select 'null'::json;
$$;

grant execute on function duebook.save_client_document to duebook_server;

-- schema/auth/save_shared_oauth_client.sql
-- Keeps a new client under `key`, unless another replica was first. Returns the one that is kept.
create or replace function duebook.save_shared_oauth_client(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.shared_clients as shared (key, client_id) values (request ->> 'key', (request ->> 'client_id')::uuid)
  on conflict (key) do update set client_id = excluded.client_id
  where exists (select from auth.oauth_clients where id = shared.client_id and deleted_at is not null);
  return duebook.find_oauth_client(request);
end $$;

grant execute on function duebook.save_shared_oauth_client to duebook_server;

-- schema/auth/void_unconfirmed_password.sql
-- A stranger can sign up with somebody's address, straight at Auth, and wait. When the owner confirms it, Auth keeps
-- the stranger's password. So the first confirmation voids whatever password came before it.
create or replace function duebook.void_unconfirmed_password() returns trigger
language plpgsql set search_path = '' as $$
begin
  -- An account that an administrator makes already confirmed was sent no token, and keeps its password.
  if old.email_confirmed_at is null and new.email_confirmed_at is not null and old.confirmation_token <> '' then
    -- A bcrypt hash of nothing. With no password at all, any of the user's tokens could set one.
    new.encrypted_password := '$2a$10$' || left(md5(gen_random_uuid()::text) || md5(gen_random_uuid()::text), 53);
  end if;
  -- Or the stranger moves an account of their own to that address, which takes one click by its owner or by a mail
  -- scanner, and keeps its password, sessions and links. Only an administrator may change an address.
  if new.email = old.email_change and new.email is distinct from old.email then
    raise exception 'Duebook does not let users change their email address.';
  end if;
  return new;
end
$$;

-- schema/caldav/add_resource.sql
-- A new todo's resource and first version, where no other resource has its name or waits for it.
create or replace function duebook.add_resource(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  resource jsonb := request -> 'resource';
  version jsonb := request -> 'version';
begin
  insert into duebook.caldav_resources
  values (resource ->> 'todo_id', resource ->> 'uid', resource ->> 'name', resource ->> 'awaited_parent');
  insert into duebook.caldav_versions
  values (resource ->> 'todo_id', current_setting('duebook.credential')::uuid, version ->> 'stamp', version ->> 'written_over');
  if resource -> 'extras' <> '{}' then
    perform duebook.save_extras(resource);
  end if;
  return 'null';
end $$;

grant execute on function duebook.add_resource to authenticated;

-- schema/caldav/add_resource_tombstone.sql
-- For a resource that is about to get another name in the same list.
create or replace function duebook.add_resource_tombstone(renamed_id text) returns void
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.tombstones (list_id, todo_id, resource_name)
  select list_id, id, name from duebook.caldav_todos where id = renamed_id and list_id in (select duebook.my_list_ids('editor'));
end $$;

grant execute on function duebook.add_resource_tombstone to authenticated;

-- schema/caldav/clear_resources.sql
-- Hides those of these todos that are closed from CalDAV clients, and has clients read the others again.
create or replace function duebook.clear_resources(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  ids text[] := array(select jsonb_array_elements_text(request));
begin
  insert into duebook.caldav_resources
  select id, id, id || '.ics', null, completed_at from duebook.todos where id = any (ids) and completed_at is not null
  on conflict (todo_id) do update set cleared_completion = excluded.cleared_completion;
  update duebook.todos set revision = revision where id = any (ids);
  return 'null';
end $$;

grant execute on function duebook.clear_resources to authenticated;

-- schema/caldav/count_caldav_extras.sql
-- Extras count against their user's storage, wherever their todo goes, as comments do.
create or replace function duebook.count_caldav_extras() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if tg_op <> 'INSERT' then
    update duebook.usage set bytes = bytes - 250 - octet_length(old.items::text) where (user_id, list_id) = (old.user_id, '');
  end if;
  if tg_op <> 'DELETE' then
    perform duebook.add_usage(new.user_id, '', 0, 250 + octet_length(new.items::text));
  end if;
  return null;
end $$;

-- schema/caldav/lock_resources.sql
-- All the resources that a write may concern, read under their lists' locks: those of its name, UID and parent, the
-- subtasks that wait for it, and the occurrences that it may be a completed copy of.
create or replace function duebook.lock_resources(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  own_uid text := request ->> 'uid';
  own_names text[] := array[request ->> 'name'];
  copied_title text := request ->> 'copied_title';
  lists text[];
  ids text[];
begin
  lists := array(
    select list union select list_id from duebook.resources_called('{}', own_uid)
    where list_id in (select duebook.my_list_ids('editor')) order by 1);
  perform duebook.lock_lists(jsonb_build_object('list_ids', lists));
  ids := array(select id from duebook.resources_called(own_names, own_uid) where list_id = any (lists));
  if own_uid is not null then
    ids := ids || array(select todo_id from duebook.caldav_resources where awaited_parent = own_uid);
  end if;
  if request ->> 'parent_uid' is not null then
    ids := ids || array(select id from duebook.resources_called('{}', request ->> 'parent_uid'));
  end if;
  if copied_title is not null then
    ids := ids || array(
      select id from duebook.todos where title = copied_title and open_until = 'infinity' and repeat is not null
      union all
      select id from duebook.todos
      where list_id = list and open_until < 'infinity' and title || '' = copied_title and next_id is not null
        and open_until > current_setting('duebook.now')::timestamptz - interval '30 days');
  end if;
  if ids = '{}' then  -- as for most new todos
    return '[]';
  end if;
  ids := array(select id from (select id, list_id from duebook.todos where id = any (ids) offset 0) t where list_id = any (lists));
  return duebook.resources_json(ids, true);
end $$;

grant execute on function duebook.lock_resources to authenticated;

-- schema/caldav/name_resource.sql
create or replace function duebook.name_resource(id text, new_uid text, new_name text) returns void
language plpgsql set search_path = '' as $$
begin
  insert into duebook.caldav_resources values (id, new_uid, new_name)
  on conflict (todo_id) do update set uid = new_uid, name = new_name;
end $$;

grant execute on function duebook.name_resource to authenticated;

-- schema/caldav/pass_resource_on.sql
-- To a CalDAV client a series is one resource. So the next occurrence takes over its UID and name, whoever completed
-- it, and the closed one gets the next one's. Taking the completion back swaps them again.
create or replace function duebook.pass_resource_on() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  latest text := new.next_id;
begin
  if not (exists (select from duebook.caldav_resources where todo_id = new.id)
    or exists (select from duebook.caldav_versions where todo_id = new.id))
  then
    return null;  -- no client knows it
  end if;
  if old.next_id is not null then
    perform duebook.swap_resources(uid, todo_id) from duebook.caldav_resources
    where todo_id = any (duebook.with_subtasks(array[new.id]))
      and (select position from duebook.todos where id = uid) > (select position from duebook.todos where id = todo_id);
  end if;
  if latest is not null then
    for step in 1..1000 loop  -- one change may complete several occurrences
      exit when not exists (select from duebook.todos where id = latest and next_id is not null);
      latest := (select next_id from duebook.todos where id = latest);
    end loop;
    perform duebook.swap_resource_trees(new.id, latest);
  end if;
  update duebook.todos set revision = revision
  where id = any (duebook.with_subtasks(array[new.id, old.next_id, latest])) and list_id = new.list_id;
  return null;
end $$;

-- schema/caldav/read_calendar_settings.sql
create or replace function duebook.read_calendar_settings(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
begin
  return (select coalesce(json_object_agg(list_id, c), '{}') from duebook.caldav_calendars c);
end $$;

grant execute on function duebook.read_calendar_settings to authenticated;

-- schema/caldav/read_resources.sql
-- A list's resources: those with these `names`, those changed `since` a revision, or all. Of more than `most`, the open
-- and the latest closed. With `since`, also the names that have gone.
create or replace function duebook.read_resources(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  since bigint := request ->> 'since';
  ids text[];
  gone text[] := '{}';
begin
  if request ->> 'names' is not null then
    ids := array(
      select id from duebook.resources_called(array(select jsonb_array_elements_text(request -> 'names')), null) where list_id = list);
  elsif since is null then
    ids := array(
      select id from duebook.todos where list_id = list and open_until > '-infinity'
      order by open_until desc limit (request -> 'most')::integer);
  else
    ids := array(select id from duebook.todos where list_id = list and revision > since limit (request -> 'most')::integer + 1);
    -- A member hears of nothing that left before they joined.
    if cardinality(ids) > (request -> 'most')::integer or since < (duebook.my_joining_positions() -> list)::bigint
      or since < (select forgotten_revision from duebook.lists where id = list)
    then
      return '{"is_too_old": true}';
    end if;
    -- A parent's start decides whether a subtask's alarms are shown.
    ids := array(select unnest(ids) union select id from duebook.todos
      where id = any ((select duebook.with_subtasks(ids))::text[]) and (list_id = list and open_until = 'infinity') is true
        and (due_at is not null or remind is not null));
    gone := array(
      select coalesce(resource_name, todo_id || '.ics') from duebook.tombstones where list_id = list and revision > since
      union select name from duebook.caldav_todos where id = any (ids) and is_gone);
    gone := array(select unnest(gone) except select name from duebook.resources_called(gone, null) where list_id = list and not is_gone);
  end if;
  if (select sum(bytes) from duebook.todos where id = any (ids)) > (request -> 'most_bytes')::bigint then
    return '{"is_too_large": true}';
  end if;
  return json_build_object('resources', duebook.resources_json(ids, false), 'gone', gone);
end $$;

grant execute on function duebook.read_resources to authenticated;

-- schema/caldav/release_resource_name.sql
-- A todo that leaves a list leaves its name in a tombstone. If its new list has that name or UID, it takes others.
create or replace function duebook.release_resource_name() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  own duebook.caldav_resources;
begin
  select * into own from duebook.caldav_resources where todo_id = old.id;
  if found then  -- the list itself may be what is being deleted
    insert into duebook.tombstones (list_id, todo_id, resource_name) select id, old.id, own.name from duebook.lists where id = old.list_id;
  end if;
  if tg_op = 'DELETE' then
    return old;
  end if;
  if exists (
    select from duebook.resources_called(array[coalesce(own.name, old.id || '.ics')], coalesce(own.uid, old.id))
    where list_id = new.list_id)
  then
    perform duebook.name_resource(old.id, fresh, fresh || '.ics') from cast(gen_random_uuid() as text) fresh;
  end if;
  return new;
end $$;

-- schema/caldav/rename_restored_resource.sql
-- A member who could not see a todo in the trash may have given its name or UID to another. It comes back under others.
create or replace function duebook.rename_restored_resource() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if exists (
    select from (select * from duebook.caldav_todos where id = old.id offset 0) own,
      duebook.resources_called(array[own.name], own.uid) other
    where other.list_id = old.list_id and other.id <> old.id and not other.is_gone)
  then
    perform duebook.name_resource(old.id, fresh, fresh || '.ics') from cast(gen_random_uuid() as text) fresh;
  end if;
  return new;
end $$;

-- schema/caldav/resources_called.sql
-- The todos, of any list, that have one of these names or this UID.
create or replace function duebook.resources_called(names text[], wanted_uid text)
returns table (id text, list_id text, name text, is_gone boolean) language plpgsql stable rows 2 set search_path = '' as $$
#variable_conflict use_column
declare
  ids text[] := array(
    select todo_id from duebook.caldav_resources where name = any (names)
    union all select todo_id from duebook.caldav_resources where uid = wanted_uid
    union all select left(name, -4) from unnest(names) name) || wanted_uid;
begin
  return query select t.id, t.list_id, t.name, t.is_gone from (select * from duebook.caldav_todos where id = any (ids) offset 0) t
  where t.name in (select unnest(names)) or t.uid = wanted_uid;
end $$;

grant execute on function duebook.resources_called to authenticated;

-- schema/caldav/resources_json.sql
-- These todos as db/caldav.py's `Resource`.
create or replace function duebook.resources_json(ids text[], with_versions boolean) returns json
language plpgsql stable set search_path = '' as $$
declare
  oldest_trash timestamptz := current_setting('duebook.now')::timestamptz - interval '30 days';
  extras jsonb := (select jsonb_object_agg(todo_id, items) from duebook.caldav_extras where todo_id = any (ids));
begin
  return (
    select coalesce(json_agg(resource order by position), '[]') from (
      select t.todo, t.position, r.uid, r.name, r.is_gone,
        case when t.parent_id is null then r.awaited_parent
          else coalesce((select uid from duebook.caldav_resources where todo_id = t.parent_id), t.parent_id) end as parent_uid,
        case when t.parent_id is not null and t.has_alarm then (
          select max(case when someday then '9999-12-31' else start end) from duebook.todos
          where id = any ((select duebook.with_parents(array[t.parent_id]))::text[])) end as parents_start,
        coalesce(extras -> t.id, '{}') as extras,
        case when with_versions then (select to_json(v) from duebook.caldav_versions v where todo_id = t.id) end as version
      from (
        -- As in read_todos, a todo whose other columns are all blank leaves them out.
        select id, parent_id, position, due_at is not null or remind is not null as has_alarm,
          case when num_nonnulls(t.minutes, t.deadline, t.start, nullif(t.someday, false),
      t.floating_for, t.remind, nullif(t.remind_at, '{}'), t.remind_at_floating_for,
      nullif(t.remind_at_exact, '{}'), nullif(t.notify, '{}'), nullif(t.notify_everyone, false), t.snoozes,
      t.repeat, nullif(t.repeat_from_completion, false), t.series, t.if_missed,
      nullif(t.skip_dates, '{}'), nullif(t.excused, '{}'), nullif(t.streak, 0), t.next_id,
      t.parent_id, t.section, t.rank, nullif(t.blocked_by, '{}'),
      t.assignee_id, nullif(t.rotation, '{}'), t.claimed_by, t.claimed_until,
      t.began_by, t.completed_at, t.completed_by, nullif(t.cancelled, false),
      t.trashed_at, nullif(t.comment_count, 0), t.spent) = num_nonnulls(completed_at, completed_by)
            then (select to_json(usual) from (select t.id, t.list_id, t.title, t.tags,
      t.priority, t.due_on, t.due_at, t.position,
      t.added_by, t.added_at, notes, completed_at, completed_by) usual)
            else (select to_json(whole) from (select id, list_id, title, tags,
      priority, minutes, due_on, due_at,
      deadline, start, someday, due_shift,
      start_shift, floating_for, remind, remind_at,
      remind_at_floating_for, remind_at_exact, notify, notify_everyone,
      snoozes, repeat, repeat_from_completion, series,
      if_missed, skip_dates, excused, streak,
      next_id, next_digest, parent_id, section,
      position, rank, blocked_by, assignee_id,
      rotation, turn, claimed_by, claimed_user,
      claimed_until, lapsed_claim, added_by, began_by,
      added_at, source_id, completed_at, completed_by,
      cancelled, trashed_at, comment_count, spent, notes) whole) end as todo
        from duebook.todos t where id = any (ids) and (trashed_at < oldest_trash) is not true) t,
        lateral (select * from duebook.caldav_todos where id = t.id offset 0) r) resource);
end $$;

grant execute on function duebook.resources_json to authenticated;

-- schema/caldav/save_calendar_settings.sql
-- A name that an archived or deleted list had passes to this one.
create or replace function duebook.save_calendar_settings(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.caldav_calendars set name = null where name = request -> 'settings' ->> 'name' and list_id <> request ->> 'list_id';
  insert into duebook.caldav_calendars
  values (duebook.me(), request ->> 'list_id', request -> 'settings' ->> 'name', request -> 'settings' -> 'properties')
  on conflict (user_id, list_id) do update set name = excluded.name, properties = excluded.properties;
  return 'null';
end $$;

grant execute on function duebook.save_calendar_settings to authenticated;

-- schema/caldav/save_extras.sql
-- The request is db/caldav.py's `SavedResource`, and has extras.
create or replace function duebook.save_extras(request jsonb) returns void language plpgsql set search_path = '' as $$
begin
  insert into duebook.caldav_extras values (request ->> 'todo_id', duebook.me(), request -> 'extras')
  on conflict (todo_id, user_id) do update set items = excluded.items;
  if request ->> 'most_bytes' is not null then
    perform duebook.check_quota(jsonb_build_object('bytes', request -> 'most_bytes'));
  end if;
end $$;

grant execute on function duebook.save_extras to authenticated;

-- schema/caldav/save_resource.sql
-- What a client's write says besides the todo's own fields. db/caldav.py's `SavedResource` explains the request.
create or replace function duebook.save_resource(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  own record;
  new_uid text := request ->> 'uid';
  new_name text := request ->> 'name';
  touched text[] := '{}';
begin
  select * into own from duebook.caldav_todos where id = request ->> 'todo_id';
  if not found then
    return 'null';  -- a todo in the trash may be hidden from the caller
  end if;
  if (own.uid, own.name) <> (new_uid, new_name) then
    -- Only what is gone can still have that name.
    perform duebook.name_resource(id, fresh, fresh || '.ics')
    from (select id, gen_random_uuid()::text as fresh from duebook.resources_called(array[new_name], null)
      where list_id = own.list_id and id <> own.id offset 0) namesakes;
    if not (request -> 'is_new')::boolean then
      perform duebook.add_resource_tombstone(own.id);
      touched := duebook.with_subtasks(array[own.id]);
    end if;
  end if;
  insert into duebook.caldav_resources values (own.id, new_uid, new_name, request ->> 'awaited_parent')
  on conflict (todo_id) do update
  set uid = new_uid, name = new_name, awaited_parent = excluded.awaited_parent, cleared_completion = null;
  update duebook.caldav_resources set awaited_parent = null
  where awaited_parent = new_uid and (select parent_id from duebook.todos where id = todo_id) = own.id;

  if request -> 'extras' = '{}' then
    delete from duebook.caldav_extras where todo_id = own.id;
  else
    perform duebook.save_extras(request);
  end if;
  -- The client gets no ETag, and must hear of the todo at its next sync even if no field has changed.
  if not (request -> 'is_new')::boolean then
    update duebook.todos set revision = revision where id = any (touched || own.id);
  end if;
  return 'null';
end $$;

grant execute on function duebook.save_resource to authenticated;

-- schema/caldav/save_versions.sql
-- Notes, by todo id, the versions that the caller's token has just read or written.
create or replace function duebook.save_versions(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  insert into duebook.caldav_versions as v
  select key, current_setting('duebook.credential')::uuid, value ->> 'stamp', value ->> 'written_over', (value -> 'deleted')::boolean
  from jsonb_each(request)
  where (select list_id from duebook.todos where id = key) in (select duebook.my_list_ids('editor')) order by key
  on conflict (todo_id, token_id) do update
  set stamp = excluded.stamp, written_over = excluded.written_over, deleted = excluded.deleted where v is distinct from excluded;
  return 'null';
end $$;

grant execute on function duebook.save_versions to authenticated;

-- schema/caldav/swap_resource_trees.sql
-- An occurrence and the next exchange their resources, and so does each subtask and its copy, known by its title.
create or replace function duebook.swap_resource_trees(giver_id text, taker_id text) returns void
language plpgsql set search_path = '' as $$
declare
  pair record;
begin
  perform duebook.swap_resources(giver_id, taker_id);
  for pair in
    with subtasks as (
      select id, parent_id, title, row_number() over (partition by parent_id, title order by coalesce(rank, position)) as nth
      from duebook.todos where parent_id = any (array[giver_id, taker_id]) and trashed_at is null and next_id is null)
    select original.id as original_id, copy.id as copy_id from subtasks original join subtasks copy using (title, nth)
    where original.parent_id = giver_id and copy.parent_id = taker_id
  loop
    perform duebook.swap_resource_trees(pair.original_id, pair.copy_id);
  end loop;
end $$;

-- schema/caldav/swap_resources.sql
-- Two todos exchange their UIDs and names, and the second gets what clients knew of the first.
create or replace function duebook.swap_resources(giver_id text, taker_id text) returns void
language plpgsql set search_path = '' as $$
declare
  giver record;
  taker record;
begin
  select * into giver from duebook.caldav_todos where id = giver_id;
  select * into taker from duebook.caldav_todos where id = taker_id;
  if giver.list_id = taker.list_id then
    perform duebook.name_resource(taker_id, giver.uid, giver.name), duebook.name_resource(giver_id, taker.uid, taker.name);
    delete from duebook.caldav_extras where todo_id = taker_id;
    update duebook.caldav_extras set todo_id = taker_id where todo_id = giver_id;
    delete from duebook.caldav_versions where todo_id = taker_id;
    update duebook.caldav_versions set todo_id = taker_id where todo_id = giver_id;
  end if;
end $$;

-- schema/deliveries/advance_computed_reminders.sql
-- Stores each step that a sender has worked out, and notifies of its `rings`. One that is out of date is left alone.
create or replace function duebook.advance_computed_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  step record;
  setter uuid;
begin
  for step in
    select * from jsonb_to_recordset(request -> 'steps') as (
      todo_id text, since timestamptz, was_at timestamptz, wake_at timestamptz, progress jsonb, rings jsonb)
  loop
    update duebook.computed_reminders set (wake_at, progress) = (step.wake_at, step.progress) where todo_id = (
      select todo_id from duebook.computed_reminders
      where todo_id = step.todo_id and (since = step.since and wake_at = step.was_at) is true for update skip locked)
    returning set_by into setter;
    continue when not found;

    insert into duebook.notifications (user_id, todo_id, kind, moment, through, is_last, sender_id, ring_at)
    select user_id, step.todo_id, 'computed', moment, through, is_last, coalesce(setter, user_id), moment
    from jsonb_populate_recordset(null::duebook.notifications, step.rings) ring
    where (select true from duebook.profiles where user_id = ring.user_id)
    on conflict (user_id, todo_id, kind, comment_id) do update set (moment, through, is_last, sender_id, ring_at)
      = (excluded.moment, excluded.through, excluded.is_last, excluded.sender_id, excluded.ring_at);

    -- An overdue repeat falls due again at each later time of its series.
    perform duebook.queue_events(subscription, array[step.todo_id], null, null, ring.moment)
    from jsonb_populate_recordset(null::duebook.notifications, step.rings) ring, lateral (
      select s as subscription from duebook.subscriptions s where user_id = ring.user_id and event = 'todo.due' for key share skip locked) due
    where ring.moment = ring.through and (select due_at is not null from duebook.todos where id = step.todo_id);
  end loop;
  return 'null';
end $$;

grant execute on function duebook.advance_computed_reminders to duebook_server;

-- schema/deliveries/advance_daily_summaries.sql
-- Schedules each of these summaries as a sender has worked out, and first queues it if it has a `day` to tell of.
-- One that another sender or its user has changed meanwhile is left alone. A day with nothing to do has no message.
create or replace function duebook.advance_daily_summaries(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  step record;
  list_ids text[];
begin
  for step in
    select * from jsonb_to_recordset(request -> 'steps') as (
      user_id uuid, was_at timestamptz, next_day date, next_at timestamptz,
      day date, day_starts timestamptz, day_ends timestamptz)
  loop
    update duebook.daily_summaries set day = step.next_day, ring_at = step.next_at where user_id = (
      select user_id from duebook.daily_summaries where user_id = step.user_id and ring_at = step.was_at for update skip locked);
    continue when not found or step.day is null;

    list_ids := array(
      select id from duebook.members join duebook.lists on id = list_id where user_id = step.user_id and not archived);
    perform duebook.queue_message(
      step.user_id, jsonb_agg(jsonb_build_object('kind', 'today', 'todo_id', id) order by
        id in (select unnest(duebook.overdue_todos(list_ids, step.day, step.day_starts))), due_at, priority, position),
      greatest(step.was_at, step.day_starts), clock)
    from duebook.todos
    where id = any (array(select unnest(duebook.agenda_todos(list_ids, step.day, step.day, step.day_ends))))
      and coalesce(assignee_id, step.user_id) = step.user_id
    having count(*) > 0;
  end loop;
  return 'null';
end $$;

grant execute on function duebook.advance_daily_summaries to duebook_server;

-- schema/deliveries/anonymize_reminder_setter.sql
-- What a deleted account set for others still rings. It must not become theirs, or it would use up their rate limit.
create or replace function duebook.anonymize_reminder_setter() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.reminders set set_by = '00000000-0000-0000-0000-000000000000' where set_by = old.user_id;
  update duebook.computed_reminders set set_by = '00000000-0000-0000-0000-000000000000' where set_by = old.user_id;
  update duebook.computed_reminders set progress = progress - old.user_id::text where progress ? old.user_id::text;
  delete from duebook.notifications where sender_id = old.user_id and moment is null;
  update duebook.notifications set sender_id = '00000000-0000-0000-0000-000000000000' where sender_id = old.user_id;
  delete from duebook.rate_limits where sender_id = old.user_id;
  return old;
end $$;

-- schema/deliveries/charge_reminders_to_writer.sql
-- Whoever makes a todo ring for another member answers for its times. Those that merely fall to someone, as when a
-- member leaves, keep their setter.
create or replace function duebook.charge_reminders_to_writer() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.assignee_id <> duebook.me() and new.assignee_id is distinct from old.assignee_id
    or not new.notify <@ (old.notify || duebook.me()) or new.notify_everyone > old.notify_everyone
  then
    update duebook.reminders set set_by = duebook.me() where todo_id = new.id and ring_at is not null;
    update duebook.computed_reminders set set_by = duebook.me() where todo_id = new.id;
  end if;
  return null;
end $$;

-- schema/deliveries/compose_delivery.sql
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

-- schema/deliveries/copy_push_keys_to_profile.sql
-- Keeps `profiles.push_keys`, from which a reply says where a reminder will ring without looking anything up.
create or replace function duebook.copy_push_keys_to_profile() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  owner_id uuid := coalesce(new.user_id, old.user_id);
begin
  perform from duebook.profiles where user_id = owner_id for no key update;  -- so that two at once see each other
  update duebook.profiles set push_keys = array(select push_key from duebook.devices where user_id = owner_id)
  where user_id = owner_id;
  return null;
end $$;

-- schema/deliveries/current_notifications.sql
-- Those of a user's notifications that are still true and wanted, about todos that the user may still see.
-- It is asked when they are due and again at each attempt to send them, and alone decides what a hold silences.
create or replace function duebook.current_notifications(recipient uuid, pending duebook.notifications[], clock timestamptz)
returns setof duebook.notifications language plpgsql stable rows 5 set search_path = '' as $$
declare
  list_ids text[] := array(select distinct (select list_id from duebook.todos where id = n.todo_id) from unnest(pending) n);
begin
  return query
  -- By the day of each time, so that one within a hold stays silent even if it is looked at after the hold has ended.
  with on_hold as (
    select day, unnest(duebook.on_hold_todos(list_ids, day)) as todo_id
    from (select distinct duebook.local_day(recipient, least(n.moment, clock)) as day from unnest(pending) n) days)
  select n.* from unnest(pending) n, lateral (
    select *, open_until = 'infinity' as is_open from duebook.member_todos where id = n.todo_id and user_id = recipient offset 0) t
  where (n.kind not in ('reminder', 'computed')
    or (duebook.local_day(recipient, least(n.moment, clock)), t.id) not in (select day, todo_id from on_hold)) and case
    when n.kind in ('reminder', 'remind_at') then is_open and is_recipient and n.moment = any (t.moments)
    when n.kind = 'computed' then is_recipient and n.moment > (select since from duebook.computed_reminders where todo_id = t.id)
    when n.kind = 'snooze' then is_open and n.moment = t.snoozed_until
    when n.kind = 'assigned' then is_open and t.assignee_id = recipient
    when n.kind in ('comment', 'mention') then
      (n.kind = 'mention' or not muted) and (select true from duebook.comments where id = n.comment_id)
    when n.kind = 'closed' then not muted and not is_open
    when n.kind = 'unblocked' then not muted and is_open and t.assignee_id = recipient and not duebook.has_open_todo(t.blocked_by)
    when n.kind = 'today' then is_open
  end;
end $$;

-- schema/deliveries/emails_left.sql
-- How many more emails may leave now, so that no 24 hours hold more than `per_day`. Null if there is no such limit.
create or replace function duebook.emails_left(per_day integer, clock timestamptz) returns bigint
language sql stable strict set search_path = '' as $$
  select greatest(0, per_day
    - (select coalesce(sum(sent), 0) from duebook.email_counts where hour > clock - interval '25 hours')
    - (select count(*) from duebook.deliveries where route = 'email' and push_key = '' and try_at > clock and in_flight))
$$;

-- schema/deliveries/end_delivery.sql
-- Ends a delivery, and settles what that means for the rest of its message.
create or replace function duebook.end_delivery(delivery_id bigint, outcome text, clock timestamptz) returns void
language plpgsql set search_path = '' as $$
declare
  ended duebook.deliveries;
begin
  delete from duebook.deliveries where id = delivery_id returning * into ended;
  if outcome = 'sent' then
    -- A push makes the email needless, and the email every push. Other devices still get theirs.
    delete from duebook.deliveries where message_id = ended.message_id and (device_id is null or ended.device_id is null);
    insert into duebook.email_counts as counted select date_trunc('hour', clock), 1 where ended.route = 'email'
    on conflict (hour) do update set sent = counted.sent + 1;
  elsif ended.device_id is not null then
    if outcome = 'gone' then
      -- With no key it gets no more messages, and its browser subscribes again on its next visit.
      update duebook.devices set push_key = '' where id = ended.device_id;
      delete from duebook.deliveries where device_id = ended.device_id;
    end if;
    update duebook.deliveries set try_at = least(try_at, clock)
    where message_id = ended.message_id and device_id is null and attempts = 0
      and not exists (select from duebook.deliveries where message_id = ended.message_id and device_id is not null);
  end if;
end $$;

-- schema/deliveries/exchange_deliveries.sql
-- Takes a sender's `reports` on what it has tried, and leases it new deliveries on each route where it has `capacity`.
create or replace function duebook.exchange_deliveries(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  leased_until timestamptz := clock + (request ->> 'lease')::interval;
  report record;
  capacity record;
  delivery duebook.deliveries;
  composed jsonb;
  leased jsonb[] := '{}';
  events jsonb[] := '{}';
  subscribers uuid[];  -- a user for each event in flight
  dropped_some boolean := false;
  held integer := 0;
  expired integer := 0;
begin
  if request -> 'reports' = '[]' and not exists (
    select from jsonb_to_recordset(request -> 'capacity') r (route text, push_key text)
    where (select min(try_at) from duebook.deliveries d where d.route = r.route and d.push_key = r.push_key) <= clock)
  then
    return '{}';
  end if;
  -- Senders take turns, so that a message's push and its email are never leased at once.
  perform pg_advisory_xact_lock(hashtextextended('duebook deliveries', 0));

  for report in select * from jsonb_to_recordset(request -> 'reports') as (id bigint, attempt integer, outcome text, retry_in interval) loop
    if report.outcome = 'failed' then
      -- A report that comes after its lease has passed to another sender changes nothing.
      update duebook.deliveries set in_flight = false, try_at = clock + report.retry_in where id = report.id and attempts = report.attempt;
    else
      perform duebook.end_delivery(report.id, report.outcome, clock);
    end if;
  end loop;

  -- Whoever subscribes chooses the receiver, so one user's slow ones get only eight of a sender's places.
  -- A lease from longer ago than an attempt may take is a dead sender's.
  subscribers := array(
    select user_id from duebook.deliveries
    where route = 'webhook' and push_key = '' and try_at > leased_until - interval '6 seconds' and in_flight);

  for capacity in select * from jsonb_to_recordset(request -> 'capacity') as (route text, push_key text, free integer, per_day integer) order by route = 'email' loop
    for delivery in
      select * from duebook.deliveries d
      where d.route = capacity.route and d.push_key = capacity.push_key and d.try_at <= clock and (
        select count(*) = 0 from duebook.deliveries other
        where other.message_id = d.message_id and (other.device_id is null) <> (d.device_id is null)
          and other.in_flight and other.try_at > clock)
        and (d.subscription_id is null or cardinality(array_positions(subscribers, d.user_id)) < 8)
      order by d.try_at limit least(capacity.free, duebook.emails_left(capacity.per_day, clock)) for update skip locked
    loop
      if delivery.subscription_id is null then
        composed := duebook.compose_delivery(delivery, clock);
      elsif (case when cardinality(array_positions(subscribers, delivery.user_id)) < 8 then duebook.admit_event(delivery, clock) end) then
        composed := duebook.compose_event(delivery, clock);
      else
        dropped_some := true;
        continue;
      end if;

      if composed is null then
        perform duebook.end_delivery(delivery.id, 'dropped', clock);
        dropped_some := true;
        continue;
      end if;
      update duebook.deliveries set in_flight = true, try_at = leased_until, attempts = attempts + 1 where id = delivery.id;
      if delivery.subscription_id is null then
        leased := leased || composed;
      else
        events := events || composed;
        subscribers := subscribers || delivery.user_id;
      end if;
    end loop;

    if duebook.emails_left(capacity.per_day, clock) = 0 then
      -- What has waited a day ends here and not in the purge, so that the sender can tell the operator.
      delete from duebook.deliveries
      where route = 'email' and push_key = '' and try_at <= clock and rings_at <= clock - interval '24 hours';
      get diagnostics expired = row_count;
      held := (select count(*) from duebook.deliveries where route = 'email' and push_key = '' and try_at <= clock);
    end if;
  end loop;
  return json_build_object(
    'deliveries', leased, 'events', events, 'dropped_some', dropped_some, 'emails_held', held, 'emails_dropped', expired);
end $$;

grant execute on function duebook.exchange_deliveries to duebook_server;

-- schema/deliveries/fan_out_reminders.sql
-- Marks up to `most` due reminders as rung, and makes each a notification for its recipients. Returns how many it took.
create or replace function duebook.fan_out_reminders(clock timestamptz, most integer) returns integer
language sql set search_path = '' as $$
  with due as (
    select * from duebook.reminders where ring_at <= clock order by ring_at limit most for update skip locked
  ), notified as (
    insert into duebook.notifications (user_id, todo_id, kind, moment, sender_id, ring_at)
    select distinct on (t.user_id, r.todo_id, t.kind) t.user_id, r.todo_id, t.kind, r.moment, coalesce(r.set_by, t.user_id), r.ring_at
    from due r, lateral (
      select user_id, case when r.moment = any (remind_at) then 'remind_at' else 'reminder' end as kind
      from duebook.member_todos where id = r.todo_id and is_recipient offset 0) t
    order by t.user_id, r.todo_id, t.kind, r.moment desc
    on conflict (user_id, todo_id, kind, comment_id)
      do update set (moment, sender_id, ring_at) = (excluded.moment, excluded.sender_id, excluded.ring_at)
  ), rung as (
    update duebook.reminders r set ring_at = null from due where (r.todo_id, r.moment) = (due.todo_id, due.moment)
  )
  select count(*) from due
$$;

-- schema/deliveries/has_open_todo.sql
-- Whether any of these todos is open. `exists` might read any index in the hope of an early match.
create or replace function duebook.has_open_todo(ids text[]) returns boolean language sql stable set search_path = '' as $$
  select count(*) > 0 from duebook.todos where id = any (ids) and (open_until = 'infinity') is true
$$;

-- schema/deliveries/live_reminder_link.sql
-- The link with this secret, unless it has expired or its user is banned or deleted.
-- A link for a repeat's later time passes to the next occurrence, as long as that time is still owed.
create or replace function duebook.live_reminder_link(hash text, clock timestamptz) returns setof duebook.reminder_links
language plpgsql stable rows 1 set search_path = '' as $$
declare
  link duebook.reminder_links;
  todo duebook.todos;
begin
  select k.* into link from duebook.reminder_links k, duebook.active_user(k.user_id)
  where k.secret_hash = decode(hash, 'hex') and k.expires_at > duebook.reminder_clock(clock);
  if not found then
    return;
  end if;
  select * into todo from duebook.todos where id = link.todo_id and link.follows_series;
  for step in 1..100 loop  -- the bound only makes sure that this ends
    exit when coalesce(todo.due_at <= link.through, todo.due_on <= duebook.local_day(link.user_id, link.through)) is not true;
    link.todo_id := todo.id;
    link.occurrence := duebook.occurrence_of(todo.series);
    select * into todo from duebook.todos where id = todo.next_id;
  end loop;
  return next link;
end $$;

-- schema/deliveries/local_day.sql
-- The day on a user's calendar at an instant.
create or replace function duebook.local_day(person uuid, instant timestamptz) returns date
language sql stable set search_path = '' as $$
  select (instant at time zone case when duebook.knows_zone(timezone) then timezone else 'UTC' end)::date
  from duebook.profiles where user_id = person
$$;

-- schema/deliveries/mentioned_members.sql
-- The members whom a text names with `@`, by their whole name or else its first word. The longest name that fits wins.
create or replace function duebook.mentioned_members(list text, comment text) returns setof uuid
language sql stable strict set search_path = '' as $$
  with names as materialized (
    select user_id, lower(spelling) as spelling, spelling = name as is_whole
    from duebook.member_names(list), unnest(array[name, split_part(name, ' ', 1)]) spelling where role is not null
  )
  -- An `@` straight after a Latin letter or a digit is part of an address.
  select distinct named.user_id from regexp_split_to_table(lower(comment), '(?<![a-z0-9])[@＠]') with ordinality piece (rest, place), lateral (
    select user_id from names
    where starts_with(rest, spelling) and substr(rest, length(spelling), 2) !~ '^[a-z0-9à-ɏа-я]{2}'
    order by length(spelling) desc, is_whole desc fetch first row with ties) named
  where place > 1
$$;

-- schema/deliveries/new_reminder_link.sql
-- A new secret, of which only the hash is kept. One that unsubscribes, and so has no todo, lasts longer.
create or replace function duebook.new_reminder_link(
  recipient uuid, clock timestamptz, todo text = null, occurrence timestamp = null, through timestamptz = null,
  follows_series boolean = false)
returns text language plpgsql set search_path = '' as $$
declare
  -- A random UUID is 122 bits from the system's strong source.
  secret text := translate(encode(uuid_send(gen_random_uuid()), 'base64'), '+/=', '-_');
begin
  insert into duebook.reminder_links values (
    sha256(convert_to(secret, 'UTF8')), recipient, todo, occurrence,
    clock + case when todo is null then 60 else 7 end * interval '24 hours', through, follows_series);
  return secret;
end $$;

-- schema/deliveries/notify_of_assignment.sql
-- Notes who assigned a todo.
-- Tells the assignee, unless they did it themselves, or it is an import, an undo or just a repeat's next occurrence.
create or replace function duebook.notify_of_assignment() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if tg_op = 'UPDATE' and current_setting('duebook.action', true) in ('add', 'edit') and duebook.me() is not null then
    insert into duebook.assignments values (new.id, new.assignee_id, duebook.me())
    on conflict (todo_id, assignee_id) do update set assigned_by = excluded.assigned_by;
  end if;
  if current_setting('duebook.action', true) in ('add', 'edit') and new.assignee_id <> duebook.me()
    and new.open_until = 'infinity' and (tg_op = 'UPDATE' or new.added_by is not null or new.rotation <> '{}')
  then
    insert into duebook.notifications (user_id, todo_id, kind, sender_id, ring_at)
    values (new.assignee_id, new.id, 'assigned', duebook.me(), duebook.reminder_clock(duebook.writer_clock())) on conflict do nothing;
  end if;
  return null;
end $$;

-- schema/deliveries/notify_of_closing.sql
-- Tells whoever assigned a todo that its assignee has closed it, and assignees whose last blocker was closed.
create or replace function duebook.notify_of_closing() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  closed text[];
  list_ids text[];
begin
  select array_agg(id), array_agg(distinct list_id) into closed, list_ids from new_todos
  where open_until < 'infinity' and id in (select id from old_todos where open_until = 'infinity' offset 0) is true;
  if closed is null or (current_setting('duebook.action', true) in ('add', 'edit')) is not true then
    return null;
  end if;
  insert into duebook.notifications (user_id, todo_id, kind, sender_id, ring_at)
  select user_id, id, kind, duebook.me(), duebook.reminder_clock(duebook.writer_clock()) from (
    select id, 'closed' as kind, coalesce(
      (select assigned_by from duebook.assignments a where (a.todo_id, a.assignee_id) = (t.id, t.assignee_id)), added_by) as user_id
    from duebook.todos t where id = any (closed) and assignee_id = duebook.me() and trashed_at is null and repeat is null
    union all
    select id, 'unblocked', assignee_id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and blocked_by <> '{}' and assignee_id <> duebook.me()
      and blocked_by && closed and not duebook.has_open_todo(blocked_by)) told
  where user_id <> duebook.me() and (select true from duebook.profiles where user_id = told.user_id)
  on conflict do nothing;
  return null;
end $$;

-- schema/deliveries/notify_of_comment.sql
-- Tells those who have to do with a todo of a new comment, unless an undo only brought it back. Its own author hears
-- of it only when their assistant wrote it and is asking for them.
create or replace function duebook.notify_of_comment() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  todo record;
  mentioned uuid[];
begin
  if (current_setting('duebook.action', true) in ('add', 'edit') and new.author_id = duebook.me() and new.minutes is null) is not true then
    return null;
  end if;
  select list_id, assignee_id, coalesce(added_by, began_by) as added_by, 'human' = any (tag_keys) as needs_human
  into todo from duebook.todos where id = new.todo_id;
  mentioned := array(select duebook.mentioned_members(todo.list_id, new.text) where new.text ~ '[@＠]');

  insert into duebook.notifications (user_id, todo_id, kind, comment_id, sender_id, ring_at)
  select user_id, new.todo_id, case when user_id = any (mentioned) then 'mention' else 'comment' end, new.id, new.author_id,
    duebook.reminder_clock(duebook.writer_clock())
  from duebook.members m where list_id = todo.list_id and case
    when user_id = new.author_id then
      current_setting('duebook.from_app') = 'false' and (user_id = any (mentioned) or todo.needs_human)
    else user_id = any (mentioned || todo.assignee_id || todo.added_by)
      or user_id in (select author_id from duebook.comments where todo_id = new.todo_id and not imported and minutes is null)
  end
  on conflict do nothing;
  return null;
end $$;

-- schema/deliveries/occurrence_of.sql
-- The date and time for which a repeat's occurrence was scheduled, which tells it from the others of its series.
create or replace function duebook.occurrence_of(series jsonb) returns timestamp language sql stable set search_path = '' as $$
  select (series ->> 'scheduled')::date + coalesce((series ->> 'at')::time, '00:00')
$$;

-- schema/deliveries/pin_reminder_link.sql
-- Keeps a link to the occurrence that it stands for now, so that pressing Done twice settles only one.
create or replace function duebook.pin_reminder_link(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.reminder_links k set (todo_id, occurrence, follows_series) = (live.todo_id, live.occurrence, false)
  from duebook.live_reminder_link(request ->> 'secret_hash', (request ->> 'now')::timestamptz) live
  where k.secret_hash = decode(request ->> 'secret_hash', 'hex') and k.follows_series;
  return 'null';
end $$;

grant execute on function duebook.pin_reminder_link to duebook_server;

-- schema/deliveries/purge_reminders.sql
-- Deletes one batch of what is too old to ring or to matter, for all users. Returns whether there may be more.
create or replace function duebook.purge_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  expired record;
  deleted integer;
begin
  for expired in values
    ('reminders', 'ring_at < $1 - interval ''24 hours'''),
    ('reminders', 'ring_at is null and moment < $1 - interval ''48 hours'''),  -- a change of zone moves one by 26 at most
    ('notifications', 'ring_at < $1 - interval ''24 hours'''),
    ('deliveries', 'rings_at < $1 - interval ''24 hours'''),
    ('email_counts', 'hour < $1 - interval ''48 hours'''),
    ('reminder_links', 'expires_at < $1'),
    ('subscriptions', 'expires_at < $1'),
    ('rate_limits', 'full_at < $1')
  loop
    execute format('delete from duebook.%1$I where ctid = any (array(
      select ctid from duebook.%1$I where %2$s limit 5000 for update skip locked))', expired.column1, expired.column2)
    using duebook.reminder_clock((request ->> 'now')::timestamptz);
    get diagnostics deleted = row_count;
    exit when deleted = 5000;
  end loop;
  return to_json(deleted = 5000);
end $$;

grant execute on function duebook.purge_reminders to duebook_server;

-- schema/deliveries/queue_due_messages.sql
-- Makes messages of what is due for a batch of users, and says whether anything was.
-- It gives up on a lock well before Postgres looks for deadlocks, so a user's change is never the one to fail.
create or replace function duebook.queue_due_messages(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  batch integer := request -> 'batch';
  is_due boolean := least((select min(ring_at) from duebook.reminders), (select min(ring_at) from duebook.notifications)) <= clock;
  -- One replica at a time, and only once all reminders are fanned out, or a person's message could be split.
  has_work boolean := is_due is true and pg_try_advisory_xact_lock(hashtextextended('duebook gather', 0));
begin
  if (case when has_work then duebook.fan_out_reminders(clock, 5000) < 5000 end) then
    perform duebook.queue_notifications(user_id, clock) from (select distinct user_id from (
      select user_id from duebook.notifications where ring_at <= clock order by ring_at, user_id limit batch) due) users;
  end if;
  return to_json(has_work);
end $$;

grant execute on function duebook.queue_due_messages to duebook_server;

-- schema/deliveries/queue_message.sql
-- Queues one message for each of a user's devices, and as an email that waits a minute for one of them to take it.
-- It keeps the first twenty `items`, and counts the rest.
create or replace function duebook.queue_message(recipient uuid, items jsonb, rings_at timestamptz, clock timestamptz)
returns uuid language plpgsql set search_path = '' as $$
declare
  message uuid := gen_random_uuid();
  shown jsonb := jsonb_path_query_array(items, '$[0 to 19]');
  more integer := jsonb_array_length(items) - jsonb_array_length(shown);
  email_at timestamptz;
begin
  insert into duebook.deliveries (message_id, user_id, device_id, route, push_key, items, more, rings_at, try_at)
  select message, recipient, id, service, push_key, shown, more, rings_at, clock from duebook.devices
  where user_id = recipient and push_key <> '';
  email_at := case when found then clock + interval '1 minute' else clock end;

  insert into duebook.deliveries (message_id, user_id, route, push_key, items, more, rings_at, try_at)
  select message, recipient, 'email', '', shown, more, rings_at, email_at
  from duebook.profiles where user_id = recipient and email_reminders;
  return message;
end $$;

-- schema/deliveries/queue_notifications.sql
-- Makes one message of a user's due notifications. What is over a rate limit waits, and then goes together.
create or replace function duebook.queue_notifications(recipient uuid, clock timestamptz) returns void
language plpgsql set search_path = '' as $$
declare
  taken duebook.notifications[];
begin
  with allowed as (
    delete from duebook.notifications n where user_id = recipient and ring_at <= clock
      and not exists (select from duebook.rate_limit_of(n) where allows_at > clock) returning n, ring_at)
  select array_agg(n) into taken from allowed where ring_at > clock - interval '24 hours';
  -- Several times of one todo, as after downtime, ring as one.
  taken := array(
    select distinct on (todo_id, comment_id, case when moment is null then kind end) n
    from duebook.current_notifications(recipient, taken, clock) n
    order by todo_id, comment_id, case when moment is null then kind end, moment desc, through nulls last);
  update duebook.notifications n set ring_at = greatest(ring_at, (select allows_at from duebook.rate_limit_of(n)))
  where user_id = recipient and ring_at <= clock;

  insert into duebook.rate_limits as l
  select distinct n.sender_id, recipient, for_notices, clock + refill from unnest(taken) n, duebook.rate_limit_of(n)
  on conflict (sender_id, user_id, for_notices) do update set full_at = greatest(l.full_at, clock) + (excluded.full_at - clock);

  perform duebook.queue_message(recipient, jsonb_agg(to_jsonb(n) order by
    n.sender_id <> recipient, n.moment is null, n.ring_at, (select position from duebook.todos where id = n.todo_id)), max(n.ring_at), clock)
  from unnest(taken) n having count(*) > 0;
end $$;

-- schema/deliveries/queue_test_message.sql
-- A message with no items is a test. Its email is a message of its own, so that it goes whatever the devices do.
create or replace function duebook.queue_test_message(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  message uuid;
begin
  perform duebook.require_right('account');
  message := duebook.queue_message(duebook.me(), '[]', clock, clock);
  update duebook.deliveries set message_id = gen_random_uuid(), try_at = clock where message_id = message and device_id is null;
  return 'null';
end $$;

grant execute on function duebook.queue_test_message to authenticated;

-- schema/deliveries/rate_limit_of.sql
-- The token bucket that a notification draws on, and when that next has a token (null for a full one).
create or replace function duebook.rate_limit_of(n duebook.notifications)
returns table (for_notices boolean, refill interval, allows_at timestamptz) language sql stable set search_path = '' as $$
  select n.moment is null, refill, (
    select full_at - (burst - 1) * refill from duebook.rate_limits l
    where (l.sender_id, l.user_id, l.for_notices) = (n.sender_id, n.user_id, n.moment is null))
  from (values (true, 60, interval '5 minutes'), (false, 12, interval '1 hour')) bucket (is_own, burst, refill)
  where is_own = (n.sender_id = n.user_id)
$$;

-- schema/deliveries/read_devices.sql
-- The caller's devices, without what it takes to reach them.
create or replace function duebook.read_devices(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(json_build_object(
      'id', id, 'session_id', session_id, 'name', name, 'service', service, 'push_key', push_key, 'added_at', added_at,
      'endpoint_hash', encode(sha256(convert_to(endpoint, 'UTF8')), 'hex')) order by added_at), '[]')
    from duebook.devices);
end $$;

grant execute on function duebook.read_devices to authenticated;

-- schema/deliveries/read_due_work.sql
-- A batch of the daily summaries and of the computed reminders that are due, with all that a sender needs to advance them.
create or replace function duebook.read_due_work(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  batch integer := request -> 'batch';
begin
  return json_build_object(
    'now', clock,
    'summaries', array(
      select (
        select json_build_object('user_id', d.user_id, 'day', d.day, 'ring_at', d.ring_at, 'at', digest, 'timezone', timezone)
        from duebook.profiles where user_id = d.user_id)
      from duebook.daily_summaries d where ring_at <= clock order by ring_at limit batch),
    'computed', array(
      select json_build_object(
        'since', since, 'wake_at', wake_at, 'progress', progress,
        'todo', (select to_jsonb(t) - 'notes' - 'search' from duebook.todos t where id = c.todo_id),
        'members', array(
          select json_build_object(
            'user_id', t.user_id, 'is_recipient', is_recipient,
            'timezone', (select coalesce(timezone, 'UTC') from duebook.profiles where user_id = t.user_id))
          from duebook.member_todos t where id = c.todo_id))
      from duebook.computed_reminders c where wake_at <= clock order by wake_at limit batch));
end $$;

grant execute on function duebook.read_due_work to duebook_server;

-- schema/deliveries/read_reminder_links.sql
-- For each of some links' secrets, the todo that its holder may see while its user is a member of the list, or null.
create or replace function duebook.read_reminder_links(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
begin
  return (
    select json_agg((
      select (
        select json_build_object(
          'user_id', t.user_id, 'todo_id', t.id, 'title', t.title, 'list_name', t.list_name,
          'due_on', t.due_on, 'due_at', t.due_at, 'deadline', t.deadline,
          'timezone', (select coalesce(timezone, 'UTC') from duebook.profiles where user_id = link.user_id),
          'can_edit', t.can_edit, 'through', link.through,
          'rings_next', (select min(moment) from unnest(case when t.is_recipient then t.moments end || t.snoozed_until) moment where moment > clock),
          'state', case
            when t.occurrence <> link.occurrence then 'moved_on' when t.cancelled then 'cancelled'
            when t.open_until < 'infinity' then 'done' else 'open' end)
        from duebook.member_todos t where t.id = link.todo_id and t.user_id = link.user_id)
      from duebook.live_reminder_link(hash, clock) link) order by place)
    from jsonb_array_elements_text(request -> 'secret_hashes') with ordinality asked (hash, place));
end $$;

grant execute on function duebook.read_reminder_links to duebook_server;

-- schema/deliveries/reminder_clock.sql
-- A server's clock, but never much ahead of the database's. So a replica with a wrong clock rings, drops and deletes
-- nothing early. Tests, which travel in time, widen the tolerance on their own databases.
create or replace function duebook.reminder_clock(claimed timestamptz) returns timestamptz
language plpgsql stable set search_path = '' as $$
begin
  return least(claimed, now() + coalesce(nullif(current_setting('duebook_clock.tolerance', true), ''), '10 seconds')::interval);
end $$;

-- schema/deliveries/reminder_times.sql
-- When a todo rings. Nulls keep their places, so that the moments before and after a change can be paired.
create or replace function duebook.reminder_times(due_at timestamptz, remind integer, remind_at timestamptz[])
returns timestamptz[] language plpgsql stable set search_path = '' as $$
begin
  return array[due_at, due_at - make_interval(mins => remind)] || remind_at;
end $$;

-- schema/deliveries/remove_device.sql
-- Row-level security keeps it to the caller's own.
create or replace function duebook.remove_device(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.devices where user_id = duebook.me() and id::text = request ->> 'id';
  return 'null';
end $$;

grant execute on function duebook.remove_device to authenticated;

-- schema/deliveries/reschedule_for_profile.sql
-- Follows a change of zone, or of the daily summary's time, by having a sender look at the summary anew.
create or replace function duebook.reschedule_for_profile() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.timezone is distinct from old.timezone then
    perform set_config('duebook.zone_changed', 'on', true);  -- for the triggers on todos
    -- Their midnights have moved.
    update duebook.computed_reminders set wake_at = least(wake_at, duebook.reminder_clock(duebook.writer_clock()))
    where todo_id = any (array(
      select id from duebook.todos where list_id = any (array(select list_id from duebook.members where user_id = new.user_id))
        and open_until = 'infinity' and due_on is not null and remind is not null));
    -- Their private series are about to follow them, and Done must still settle the time that rang.
    update duebook.reminder_links k set through = through at time zone old.timezone at time zone new.timezone
    from duebook.todos t
    where k.user_id = new.user_id and t.id = k.todo_id and t.series ->> 'zone' = old.timezone and new.timezone is not null
      and not exists (select from duebook.members m where m.list_id = t.list_id and m.user_id <> new.user_id);
  end if;

  if new.digest is null then
    delete from duebook.daily_summaries where user_id = new.user_id;
  else
    -- In a new zone it stays the summary of the same day, so no day gets two.
    insert into duebook.daily_summaries as d values (new.user_id, null, duebook.reminder_clock(duebook.writer_clock()))
    on conflict (user_id) do update set ring_at = excluded.ring_at, day = case when new.digest = old.digest then d.day end;
  end if;
  return new;
end $$;

-- schema/deliveries/save_device.sql
-- Makes one of the caller's browser sessions a device. Whoever had that browser's endpoint before no longer does.
create or replace function duebook.save_device(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  device duebook.devices := jsonb_populate_record(null::duebook.devices, request);
begin
  if not duebook.is_browser_session(device.session_id, duebook.me()) then
    raise insufficient_privilege;
  end if;
  device.id := gen_random_uuid();
  device.user_id := duebook.me();
  device.added_at := duebook.writer_clock();
  delete from duebook.devices where session_id = device.session_id or endpoint = device.endpoint;
  if (select count(*) from duebook.devices where user_id = device.user_id) >= (request -> 'most')::integer then
    return 'false';
  end if;
  insert into duebook.devices select (device).*;
  return 'true';
end $$;

grant execute on function duebook.save_device to authenticated;

-- schema/deliveries/schedule_computed_reminders.sql
-- Has a sender look at a todo's computed reminders when the first could ring. New times start them afresh.
create or replace function duebook.schedule_computed_reminders() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  -- A day begins first at UTC+14.
  first_at timestamptz := case when new.repeat is not null and new.due_at is not null then new.due_at
    else (new.due_on - interval '14 hours' - make_interval(mins => new.remind)) at time zone 'UTC' end;
begin
  if first_at is null or new.open_until < 'infinity' then
    delete from duebook.computed_reminders where todo_id = new.id;
  elsif current_setting('duebook.zone_changed', true) is distinct from 'on'
    and (old.open_until, old.due_on, old.due_at, old.remind, old.repeat, old.series, old.skip_dates, old.excused)
      is distinct from (new.open_until, new.due_on, new.due_at, new.remind, new.repeat, new.series, new.skip_dates, new.excused)
  then
    insert into duebook.computed_reminders values (new.id, clock, greatest(first_at, clock), duebook.me())
    on conflict (todo_id) do update set (since, wake_at, set_by, progress) = (clock, excluded.wake_at, excluded.set_by, '{}');
  elsif (old.due_at, old.list_id, old.assignee_id, old.notify, old.notify_everyone)
    is distinct from (new.due_at, new.list_id, new.assignee_id, new.notify, new.notify_everyone)
  then
    update duebook.computed_reminders set wake_at = least(wake_at, greatest(first_at, clock)) where todo_id = new.id;
  end if;
  return null;
end $$;

-- schema/deliveries/schedule_reminders.sql
-- Brings a todo's reminders in line with its new state. A moment that is already past is never added.
create or replace function duebook.schedule_reminders() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  had timestamptz[] := case when old.open_until = 'infinity' then duebook.reminder_times(old.due_at, old.remind, old.remind_at) end;
  wanted timestamptz[] := case when new.open_until = 'infinity' then duebook.reminder_times(new.due_at, new.remind, new.remind_at) end;
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
  moved duebook.reminders[];
begin
  if had is not distinct from wanted then
    return null;
  end if;

  if had is not null and wanted is not null and current_setting('duebook.zone_changed', true) = 'on' then
    -- The same moments at other instants: one that has rung stays rung, and one that is now past rings at once.
    with taken as (delete from duebook.reminders r where todo_id = new.id and moment = any (had) returning r)
    select array_agg(r) into moved from taken;
    insert into duebook.reminders
    select new.id, pair.becomes, case when r.ring_at is not null then greatest(pair.becomes, clock) end, r.set_by
    from unnest(moved) r join unnest(had, wanted) pair (was, becomes) on pair.was = r.moment
    where pair.becomes is not null
    on conflict do nothing;
  elsif had is not null then
    delete from duebook.reminders where todo_id = old.id and ring_at is not null and array_position(wanted, moment) is null;
  end if;
  insert into duebook.reminders select new.id, moment, moment, duebook.me() from unnest(wanted) moment where moment > clock
  on conflict do nothing;
  return null;
end $$;

-- schema/deliveries/schedule_snoozes.sql
-- A snooze is a notification for later. One that was set offline, and whose time has passed since, rings at once.
create or replace function duebook.schedule_snoozes() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.reminder_clock(duebook.writer_clock());
begin
  insert into duebook.notifications (user_id, todo_id, kind, moment, sender_id, ring_at)
  select m.user_id, new.id, 'snooze', until::timestamptz, m.user_id, greatest(until::timestamptz, clock)
  from jsonb_each_text(new.snoozes) snooze (member, until)
  join duebook.members m on (m.user_id::text, m.list_id) = (member, new.list_id)
  where until is distinct from old.snoozes ->> member
    and (until::timestamptz > clock or (m.user_id = duebook.me() and current_setting('duebook.action', true) = 'edit'))
  on conflict (user_id, todo_id, kind, comment_id) do update set (moment, ring_at) = (excluded.moment, excluded.ring_at);
  return null;
end $$;

-- schema/deliveries/unsubscribe.sql
-- Whether the user of an unsubscribe link gets email, after turning it off if `stop`. Null for any other secret.
create or replace function duebook.unsubscribe(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  subscriber uuid := (
    select user_id from duebook.live_reminder_link(request ->> 'secret_hash', (request ->> 'now')::timestamptz)
    where todo_id is null);
begin
  if (request -> 'stop')::boolean then
    update duebook.profiles set email_reminders = false where user_id = subscriber;
  end if;
  return (select to_json(email_reminders) from duebook.profiles where user_id = subscriber);
end $$;

grant execute on function duebook.unsubscribe to duebook_server;

-- schema/events/admit_event.sql
-- Counts an event against its subscription's 600 an hour. Past those it returns false, and the event joins the one
-- that waits for the hour's end.
create or replace function duebook.admit_event(delivery duebook.deliveries, clock timestamptz) returns boolean
language plpgsql set search_path = '' as $$
declare
  hour_end timestamptz;
begin
  if delivery.attempts > 0 then
    return true;
  end if;
  update duebook.subscriptions set (hour_ends_at, sent_this_hour) = (clock + interval '1 hour', 0)
  where id = delivery.subscription_id and (hour_ends_at > clock) is not true;
  update duebook.subscriptions set sent_this_hour = sent_this_hour + 1 where id = delivery.subscription_id and sent_this_hour < 600;
  if found then
    return true;
  end if;

  hour_end := (select hour_ends_at from duebook.subscriptions where id = delivery.subscription_id);
  update duebook.deliveries set items = jsonb_path_query_array(items || delivery.items, '$[0 to 199]'),
    more = more + delivery.more + greatest(jsonb_array_length(items || delivery.items) - 200, 0)
  where subscription_id = delivery.subscription_id and try_at = hour_end and attempts = 0;
  if found then
    delete from duebook.deliveries where id = delivery.id;
  else
    update duebook.deliveries set try_at = hour_end where id = delivery.id;
  end if;
  return false;
end $$;

-- schema/events/compose_event.sql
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

-- schema/events/find_subscription.sql
-- What the caller's credential has already: this subscription, if its list is still theirs, and any to this address.
create or replace function duebook.find_subscription(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select json_build_object(
      'is_verified', count(*) > 0, 'is_stopped', bool_or(id = request ->> 'id' and stopped) is true,
      'exists', bool_or(is_wanted) is true, 'list_id', min(list_id) filter (where is_wanted))
    from (
      select id, stopped, list_id,
        id = request ->> 'id' and (list_id is null or list_id in (select duebook.my_list_ids('viewer'))) as is_wanted
      from duebook.subscriptions
      where user_id = duebook.me() and coalesce(token_id, session_id)::text = current_setting('duebook.credential')
        and url = request ->> 'url' and expires_at > current_setting('duebook.now')::timestamptz) own);
end $$;

grant execute on function duebook.find_subscription to authenticated;

-- schema/events/queue_events.sql
-- Queues an event for each of these todos that the subscription covers, or one for them all if they are over twenty.
-- A delivery names at most 200 todos, and counts the rest. What is on hold does not fall due.
create or replace function duebook.queue_events(
  s duebook.subscriptions, todo_ids text[], comment_ids text[], actor uuid, clock timestamptz)
returns void language plpgsql set search_path = '' as $$
declare
  lists text[];
  on_hold text[] := '{}';
begin
  if (cardinality(todo_ids) > 0) is not true then
    return;
  end if;
  lists := duebook.subscribed_lists(s, clock);
  if s.event = 'todo.due' then
    on_hold := duebook.on_hold_todos(lists, duebook.local_day(s.user_id, clock));
  end if;
  insert into duebook.deliveries (message_id, user_id, subscription_id, route, push_key, items, more, rings_at, try_at)
  select gen_random_uuid(), s.user_id, s.id, 'webhook', '',
    jsonb_agg(jsonb_build_object('todo_id', todo_id, 'comment_id', comment_id, 'actor', actor) order by place) filter (where place <= 200),
    count(*) filter (where place > 200), clock, clock
  from (
    select todo_id, comment_id, row_number() over (order by t.position) as place, count(*) over () as total
    from unnest(todo_ids, comment_ids) given (todo_id, comment_id), lateral (select * from duebook.todos where id = todo_id offset 0) t
    where t.list_id = any (lists) and t.trashed_at is null and t.id not in (select unnest(on_hold))
      and (s.tag_key is null or s.tag_key = any (t.tag_keys)) and (not s.mine or coalesce(t.assignee_id = s.user_id, true))) covered
  group by case when total <= 20 then place end order by min(place);
end $$;

-- schema/events/queue_timed_events.sql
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

-- schema/events/read_subscriptions.sql
-- The caller's subscriptions that are in force, without their secrets.
create or replace function duebook.read_subscriptions(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(subscription order by created_at desc), '[]') from (
      select id, subscriber as name, event, list_id, tag_key, mine, url, created_at, expires_at from duebook.subscriptions
      where user_id = duebook.me() and not stopped and expires_at > current_setting('duebook.now')::timestamptz) subscription);
end $$;

grant execute on function duebook.read_subscriptions to authenticated;

-- schema/events/ready_among.sql
-- Those of these todos that are ready, by a user's calendar.
create or replace function duebook.ready_among(ids text[], person uuid, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
declare
  list_ids text[];
begin
  select array_agg(id), array_agg(distinct list_id) into ids, list_ids from duebook.todos
  where id = any (ids) and (open_until = 'infinity') is true;
  return array(select unnest(ids) except select unnest(duebook.unready_todos(list_ids, duebook.local_day(person, clock), clock)));
end $$;

-- schema/events/record_events.sql
-- After a change, and in its transaction: queues its events for the subscriptions that watch_lists noted.
-- `parts` is the change as history keeps it, and null for a claim. An undo only makes todos ready.
create or replace function duebook.record_events(parts jsonb) returns void
language plpgsql security definer set search_path = '' as $$
declare
  watched jsonb := current_setting('duebook.watched');
  action text := current_setting('duebook.action');
  clock timestamptz := duebook.writer_clock();
  before jsonb := (select jsonb_object_agg(key, value) from jsonb_array_elements(parts) p (part), jsonb_each(part -> 'before'));
  after jsonb := (select jsonb_object_agg(key, value) from jsonb_array_elements(parts) p (part), jsonb_each(part -> 'after'));
  changed text[] := array(select jsonb_object_keys(after));
  s duebook.subscriptions;
  lists text[];
  todo_ids text[];
  comment_ids text[];
begin
  -- One that is being deleted is passed over, or its foreign key would refuse the user's change.
  for s in select * from duebook.subscriptions where id = any (array(select jsonb_object_keys(watched))) for key share skip locked loop
    continue when action = 'undo' and s.event <> 'todo.ready';
    lists := duebook.subscribed_lists(s, clock);
    comment_ids := null;
    if s.event = 'todo.commented' then
      select array_agg(todo_id), array_agg(id) into todo_ids, comment_ids from duebook.comments
      where not imported and id = any (array(
        select substr(key, 9) from unnest(changed) key where key like 'comment %' and not after -> key ? 'minutes'));  -- no time entry
    else
      todo_ids := array(
        select id from duebook.todos t, lateral (select before -> id as was, after -> id as now offset 0) edit,
          lateral (select was is null as is_new,
            -- Moved in from a list that is not covered, or given the tag.
            was ->> 'list_id' <> all (lists) or not was -> 'tags' ? tags[array_position(tag_keys, s.tag_key)] as has_entered) how
        where id = any (changed) and case s.event
          -- A repeat's next occurrence has no `added_by`, and is assigned anew only in a rotation.
          when 'todo.added' then has_entered or (is_new and (action = 'import' or added_by is not null))
          when 'todo.assigned' then assignee_id is not null and open_until = 'infinity'
            and case when is_new then added_by is not null or rotation <> '{}' else was ->> 'assignee_id' is distinct from now ->> 'assignee_id' end
          when 'todo.completed' then not is_new and now ->> 'completed_at' is not null and was ->> 'completed_at' is null
          when 'todo.ready' then is_new or has_entered or coalesce(was ->> 'completed_at', was ->> 'trashed_at') is not null
            or (s.mine and was ->> 'assignee_id' <> s.user_id::text)
        end);
    end if;
    if s.event = 'todo.ready' then
      todo_ids := duebook.ready_among(todo_ids || array(select jsonb_array_elements_text(watched -> s.id)), s.user_id, clock);
    end if;
    perform duebook.queue_events(s, todo_ids, comment_ids, duebook.me(), duebook.reminder_clock(clock));
  end loop;
  perform set_config('duebook.watched', '', true);
end $$;

grant execute on function duebook.record_events to authenticated;

-- schema/events/remove_subscription.sql
-- For the credential that made it. Returns whether there was one.
create or replace function duebook.remove_subscription(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.subscriptions
  where id = request ->> 'id' and coalesce(token_id, session_id)::text = current_setting('duebook.credential');
  return to_json(found);
end $$;

grant execute on function duebook.remove_subscription to authenticated;

-- schema/events/save_subscription.sql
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

-- schema/events/stop_subscription.sql
-- For its user. Row-level security keeps it to their own.
create or replace function duebook.stop_subscription(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.subscriptions set stopped = true where id = request ->> 'id';
  return 'null';
end $$;

grant execute on function duebook.stop_subscription to authenticated;

-- schema/events/subscribed_lists.sql
-- The lists that a subscription covers now: none once it has expired or been stopped.
create or replace function duebook.subscribed_lists(subscription duebook.subscriptions, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return array(
    select list_id from duebook.members m
    where user_id = subscription.user_id and not subscription.stopped and subscription.expires_at > clock
      and coalesce(list_id = subscription.list_id, true)
      and (select not archived and deleted_at is null from duebook.lists where id = m.list_id));
end $$;

-- schema/events/watch_lists.sql
-- Before a change to these lists: notes in `duebook.watched` which subscriptions may hear of it, and for each
-- `todo.ready` what is not ready yet, or is archived. With no subscriber, this one query is all that events cost a write.
create or replace function duebook.watch_lists(lists text[]) returns void
language plpgsql security definer set search_path = '' as $$
declare
  subscription record;
  clock timestamptz;
  watched jsonb;
begin
  for subscription in
    -- The caller too, as a list that this change makes has no members yet.
    select id, user_id, session_id, token_id, event, list_id from duebook.subscriptions
    where user_id = any (array(select user_id from duebook.members where list_id = any (lists)) || duebook.me())
  loop
    continue when subscription.event = 'todo.due' or (subscription.list_id is not null and subscription.list_id <> all (lists))
      or subscription.token_id::text = current_setting('duebook.credential', true)
      -- What a person does in the chat's card comes through the assistant's session, but is not the assistant's doing.
      or (subscription.session_id::text = current_setting('duebook.credential', true) and current_setting('duebook.from_app') = 'false');
    clock := duebook.writer_clock();
    watched := coalesce(watched, '{}') || jsonb_build_object(subscription.id, case when subscription.event = 'todo.ready'
      then duebook.unready_todos(lists, duebook.local_day(subscription.user_id, clock), clock) || array(
        select id from duebook.todos where open_until = 'infinity'
          and list_id = any (array(select id from duebook.lists l where id = any (lists) and archived)))
      else '{}' end);
  end loop;
  if watched is not null then
    perform set_config('duebook.watched', watched::text, true);
  end if;
end $$;

grant execute on function duebook.watch_lists to authenticated;

-- schema/history/entries_about.sql
-- Of one side of a change, the entries for a todo and for its comments.
create or replace function duebook.entries_about(todo text, entries jsonb) returns jsonb
language plpgsql immutable set search_path = '' as $$
begin
  return (select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(entries) where todo in (key, value ->> 'todo_id'));
end $$;

grant execute on function duebook.entries_about to authenticated;

-- schema/history/entries_not_about.sql
-- One side of a change, without the entries for some todos and for their comments. `todos` has their ids as its keys.
create or replace function duebook.entries_not_about(todos jsonb, entries jsonb) returns jsonb
language plpgsql immutable set search_path = '' as $$
begin
  return (
    select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(entries)
    where not todos ? key and (todos ? (value ->> 'todo_id')) is not true);
end $$;

-- schema/history/find_undo.sql
-- A change to undo (by default the caller's latest that stands), with what undoing it must know.
create or replace function duebook.find_undo(request jsonb, out todo_ids text[], out target json)
language plpgsql stable set search_path = '' as $$
declare
  me uuid := duebook.me();
  -- A token for one list undoes its own latest change, whatever its user did meanwhile.
  only_token uuid := case when not duebook.has_right('all_lists') then current_setting('duebook.credential') end;
  change record;
  touched jsonb;
  list_ids text[];
begin
  if request ? 'change' then
    select made_at, position into change from duebook.recent_changes where id = request ->> 'change' limit 1;
  else
    -- `offset 0` sorts first, so that only the newest few are asked whether they still stand.
    select made_at, position into change from (
      select id, made_at, position from duebook.recent_changes
      where author_id = me and (only_token is null or credential = only_token) and undoes is null order by position desc offset 0) mine
    where not duebook.is_reverted(id) limit 1;
  end if;

  select jsonb_object_agg(key, true), array_agg(distinct c.list_id),
    array_agg(key) || array_agg(named) filter (where named is not null)
  into touched, list_ids, todo_ids
  from duebook.changes c, jsonb_each(c.after || c.before) entry(key, value),
    coalesce(value ->> 'parent_id', value ->> 'todo_id') named
  where c.made_at = change.made_at and c.position = change.position;
  list_ids := list_ids || array(select distinct list_id from duebook.todos where id = any (todo_ids));

  target := json_build_object(
    'parts', array(
      select to_json(part) from (
        select id, list_id, position as place, made_at, author_id, action, undoes, reverts, parts, summary, before, after,
          duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone
        from duebook.changes where made_at = change.made_at and position = change.position) part),
    -- What later changes, which still stand, altered on the same things; the newest last.
    -- `offset 0` picks those changes before their entries are unpacked.
    'later', array(
      select json_build_array(entry.key, field, c.id, c.author_id, c.list_id)
      from (
        select id, list_id, author_id, position, before, after from duebook.changes
        where list_id = any (list_ids) and position > change.position and undoes is null and action not in ('add', 'import')
          and not duebook.is_reverted_anywhere(id) offset 0) c,
        jsonb_each(c.before || c.after) entry, jsonb_object_keys(entry.value) field
      where touched ? entry.key order by c.position),
    -- The comments that it made, whole, as a redo must bring them back.
    'comments', array(
      select to_json(c) from duebook.comments c where todo_id = any (todo_ids) and touched ? ('comment ' || id)),
    -- Lists that hold todos besides the change's own.
    'lists_in_use', array(
      select id from duebook.lists l
      where id = any (list_ids) and exists (
        select from duebook.todos t where t.list_id = l.id and t.open_until > '-infinity' and not touched ? t.id)),
    'sections_in_use', array(
      select json_build_array(t.list_id, t.section) from unnest(list_ids) list(id), duebook.todos t
      where touched ? ('list ' || list.id) and t.list_id = list.id and t.open_until > '-infinity' and t.section is not null
        and not touched ? t.id
      group by t.list_id, t.section),
    'precedes_irreversible_step', (
      select only_token is null and (irreversible_position > coalesce(change.position, 0)) is true
      from duebook.profiles where user_id = me),
    'claiming_agents', (
      select count(distinct claimed_by) from duebook.todos
      where list_id = any (array(select duebook.my_list_ids('editor'))) and open_until = 'infinity'
        and claimed_until > current_setting('duebook.now')::timestamptz and claimed_user = me));
end $$;

grant execute on function duebook.find_undo to authenticated;

-- schema/history/is_list_history.sql
-- Whether these entries of a change tell only of this list. The Inbox also keeps its user's private history, of
-- settings, folders and other lists' trash, which a token for the Inbox alone must not read.
create or replace function duebook.is_list_history(list text, entries jsonb) returns boolean
language plpgsql stable set search_path = '' as $$
begin
  return not (select inbox from duebook.lists where id = list) or not exists (
    select from jsonb_each(entries)
    where key <> 'list ' || list
      and not exists (select from duebook.todos where id = coalesce(value ->> 'todo_id', key) and list_id = list));
end $$;

grant execute on function duebook.is_list_history to authenticated;

-- schema/history/is_reverted.sql
create or replace function duebook.is_reverted(change text) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return coalesce((select reverts from duebook.changes where undoes = change order by position desc limit 1), false);
end $$;

grant execute on function duebook.is_reverted to authenticated;

-- schema/history/is_reverted_anywhere.sql
-- Also if it was undone only in lists that the caller cannot see, by an author who had left theirs: nobody can undo it
-- then. It tells no more than that, of a change whose id the caller holds.
create or replace function duebook.is_reverted_anywhere(change text) returns boolean
language plpgsql stable security definer set search_path = '' as $$
begin
  return duebook.is_reverted(change);
end $$;

grant execute on function duebook.is_reverted_anywhere to authenticated;

-- schema/history/mark_irreversible.sql
-- For a step outside history. An undo without an id then says that it cannot undo that, and leaves earlier changes alone.
create or replace function duebook.mark_irreversible() returns void language sql set search_path = '' as $$
  update duebook.profiles set irreversible_position = nextval('duebook.positions') where user_id = duebook.me()
$$;

-- schema/history/newest_changes.sql
-- The keys of the parts of the caller's newest changes, in one list or in all; with `todo`, of those about it.
-- It has its owner's rights because the policy's array of lists would be sorted again for each list's look-up. It
-- gives only keys, only from my_list_ids, and read_history reads the rows under the policy.
create or replace function duebook.newest_changes(
  only_lists text[], since timestamptz, before_time timestamptz, before_position bigint, todo text, size integer,
  out list_ids text[], out positions bigint[], out oldest timestamptz)
language plpgsql stable security definer set search_path = '' as $$
declare
  joined jsonb := duebook.my_joining_positions();
  depth integer;
begin
  list_ids := array(select id from duebook.my_list_ids('viewer') id where only_lists is null or id = any (only_lists));
  -- Of many lists, only those whose latest change makes the page can have more on it.
  foreach depth in array case when cardinality(list_ids) > size and todo is null then array[1, size] else array[size] end loop
    select array_agg(list_id), array_agg(position), min(made_at) into list_ids, positions, oldest
    from (
      select top.*, dense_rank() over (order by made_at desc, position desc) as place
      from unnest(list_ids) list(id), lateral (
        select list_id, made_at, position from duebook.recent_changes
        where list_id = list.id and made_at between since and before_time and (made_at, position) < (before_time, before_position)
          and position > coalesce((joined -> list.id)::bigint, 0)
          and (todo is null or before ? todo or after ? todo
            or jsonb_path_exists(before || after, '$.*.todo_id ? (@ == $id)', jsonb_build_object('id', todo)))
        order by made_at desc, position desc limit depth) top) tops
    where place <= size;
  end loop;
end $$;

grant execute on function duebook.newest_changes to authenticated;

-- schema/history/read_history.sql
-- The visible parts of the newest changes, and the lists that they lie in. For one todo, only what happened to it.
create or replace function duebook.read_history(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  zone text := current_setting('duebook.timezone');
  since timestamptz := coalesce(
    (request -> 'since' ->> (clock at time zone zone)::date::text)::timestamp at time zone zone, '-infinity');
  before_time timestamptz := coalesce(request #>> '{before,0}', 'infinity');
  before_position bigint := coalesce(request #>> '{before,1}', '0');
  size integer := request -> 'limit';
  todo text := request ->> 'todo_id';
  scope duebook.todo_scope;
  parts json;
  newest record;
begin
  if request -> 'filter' ?| '{list,list_id}' then
    scope := duebook.scope_for(request -> 'filter', clock);
    scope.list_ids := coalesce(scope.list_ids, '{}');
  end if;

  newest := duebook.newest_changes(scope.list_ids, since, before_time, before_position, todo, size);
  select json_agg(part order by made_at desc, place desc) into parts
  from (
    select id, list_id, position as place, made_at, author_id, action, undoes, reverts, c.parts, summary, outline, assistant,
      (credential::text = current_setting('duebook.credential')) is true as this_credential,
      duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone,
      case when todo is null then '{}' else duebook.entries_about(todo, before) end as before,
      case when todo is null then '{}' else duebook.entries_about(todo, after) end as after
    from duebook.changes c
    where list_id = any (newest.list_ids) and made_at between newest.oldest and before_time
      -- `is true` keeps this one scan, and not one for each key.
      and ((list_id, position) in (select * from unnest(newest.list_ids, newest.positions))) is true) part;

  return json_build_object(
    'lists', coalesce(scope.lists, (select json_agg(l) from duebook.my_lists l where id = any (newest.list_ids)), '[]'),
    'todo_title', (select title from duebook.todos where id = todo),
    'parts', coalesce(parts, '[]'));
end $$;

grant execute on function duebook.read_history to authenticated;

-- schema/history/read_section_changes.sql
-- The recent changes that took a section from one of these lists, oldest first: the sections before and after, and
-- each pair of an old and a new section between which the change moved a todo.
create or replace function duebook.read_section_changes(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  list_ids text[] := array(select jsonb_array_elements_text(request -> 'list_ids'));
begin
  return (
    select coalesce(json_agg(json_build_object('list_id', list_id, 'before', was, 'after', now, 'moves', (
        select coalesce(jsonb_agg(distinct jsonb_build_array(value -> 'section', after -> key -> 'section')), '[]')
        from jsonb_each(before) where value ->> 'section' is not null and after -> key ? 'section')
      ) order by made_at, position), '[]')
    from duebook.recent_changes, lateral (
      select before -> ('list ' || list_id) -> 'sections' as was, after -> ('list ' || list_id) -> 'sections' as now) sections
    where list_id = any (list_ids) and not was <@ now);
end $$;

grant execute on function duebook.read_section_changes to authenticated;

-- schema/lists/add_tombstone.sql
-- Leaves a tombstone in the list that a todo left, and notes whom it names in the list that it came to.
create or replace function duebook.add_tombstone() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  -- The list itself may be what is being deleted.
  insert into duebook.tombstones (list_id, todo_id) select id, old.id from duebook.lists where id = old.list_id;
  if tg_op = 'UPDATE' then
    insert into duebook.former_members (user_id, list_id)
    select distinct named, new.list_id
    from unnest(array[new.added_by, new.began_by, new.floating_for, new.remind_at_floating_for, new.claimed_user,
      nullif(new.completed_by, '00000000-0000-0000-0000-000000000000')]) named
    where named is not null and not exists (select from duebook.members where user_id = named and list_id = new.list_id)
    on conflict do nothing;
  end if;
  return null;
end $$;

-- schema/lists/cancel_invitations.sql
-- Ends a list's unused links, those for one `role`, or the one whose hash begins with `id`. Returns how many there were.
create or replace function duebook.cancel_invitations(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  ended bigint;
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[request ->> 'list_id']));
  delete from duebook.invitations
  where list_id = request ->> 'list_id' and list_id in (select duebook.my_list_ids('owner'))
    and not used and expires_at > current_setting('duebook.now')::timestamptz
    and role = coalesce(request ->> 'role', role)
    and (request ->> 'id' is null or encode(substr(secret_hash, 1, 8), 'hex') = request ->> 'id');
  get diagnostics ended = row_count;
  if ended > 0 then
    perform duebook.mark_irreversible();
  end if;
  return to_json(ended);
end $$;

grant execute on function duebook.cancel_invitations to authenticated;

-- schema/lists/check_list_owner.sql
-- A policy covers whole rows, and editors may change a list's sections and notes. This keeps its other columns to its owner.
create or replace function duebook.check_list_owner() returns trigger language plpgsql set search_path = '' as $$
begin
  if current_user = 'authenticated' and (old.inbox or old.id not in (select duebook.my_list_ids('owner'))) then
    raise insufficient_privilege;
  end if;
  return new;
end $$;

-- schema/lists/create_lists.sql
create or replace function duebook.create_lists(new_lists jsonb) returns void
language plpgsql security definer set search_path = '' as $$
begin
  with created as (
    insert into duebook.lists (id, name, name_key, archived, deleted_at, sections, notes, start, someday)
    select id, name, name_key, archived, deleted_at, coalesce(sections, '{}'), notes, start, coalesce(someday, false)
    from jsonb_populate_recordset(null::duebook.lists, new_lists) returning *
  )
  insert into duebook.members (user_id, list_id, role, name, name_key)
  select duebook.me(), id, 'owner', name, name_key from created;
end $$;

grant execute on function duebook.create_lists to authenticated;

-- schema/lists/distinct_name.sql
-- The list's name, numbered if the member has another list of that name.
create or replace function duebook.distinct_name(member uuid, list duebook.lists, out name text, out name_key text)
language plpgsql set search_path = '' as $$
declare
  taken text[] := array(
    select m.name_key from duebook.members m
    where m.user_id = member and m.list_id <> list.id and (select deleted_at is null from duebook.lists where id = m.list_id));
  number integer := 1;
begin
  name := list.name;
  name_key := list.name_key;
  while name_key = any (taken) loop
    number := number + 1;
    -- Shortened to stay within the limit on names.
    name := left(list.name, 93) || ' (' || number || ')';
    name_key := left(list.name_key, greatest(1, length(list.name_key) - greatest(0, length(list.name) - 93))) || ' (' || number || ')';
  end loop;
end $$;

-- schema/lists/end_membership.sql
-- The owner removes anyone else; anyone else removes themselves. A removal ends the list's unused links, as the
-- member may hold any of them. Returns how many it ended.
create or replace function duebook.end_membership(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  member uuid := coalesce((request ->> 'member_id')::uuid, duebook.me());
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  delete from duebook.members
  where list_id = list and user_id = member and role <> 'owner'
    and (member = duebook.me() or list in (select duebook.my_list_ids('owner')));
  if not found then
    raise insufficient_privilege;
  end if;
  insert into duebook.former_members values (member, list, true) on conflict (user_id, list_id) do update set is_named = true;
  update duebook.todos set notify = array_remove(notify, member), snoozes = nullif(snoozes - member::text, '{}')
  where list_id = list and (member = any (notify) or snoozes ? member::text);
  perform duebook.release_todos(list, member), duebook.mark_irreversible();
  return duebook.cancel_invitations(jsonb_build_object('list_id', list));
end $$;

grant execute on function duebook.end_membership to authenticated;

-- schema/lists/invite.sql
create or replace function duebook.invite(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  clock timestamptz := current_setting('duebook.now');
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  update duebook.lists set shared = true
  where id = list and not inbox and deleted_at is null and id in (select duebook.my_list_ids('owner'));
  if not found then
    raise insufficient_privilege;
  end if;
  if (select count(*) from duebook.invitations where list_id = list and not used and expires_at > clock) >= 100 then
    raise 'A list has at most 100 unused links. Cancel those first.' using errcode = 'DB422';
  end if;
  insert into duebook.invitations (secret_hash, list_id, role, expires_at)
  values (decode(request ->> 'secret_hash', 'hex'), list, request ->> 'role', clock + interval '7 days');
  perform duebook.mark_irreversible();
  return 'null';
end $$;

grant execute on function duebook.invite to authenticated;

-- schema/lists/list_members.sql
-- The members of one of my lists, and its former ones. Their profiles and memberships are otherwise hidden.
-- A deleted list's members are those whom undo would bring back.
create or replace function duebook.list_members(list text, out members json, out former_members json)
language plpgsql stable security definer set search_path = '' as $$
begin
  select json_agg(json_build_object('user_id', user_id, 'name', name, 'role', role) order by joined_at) filter (where role is not null),
    json_object_agg(user_id, name) filter (where role is null)
  into members, former_members
  from duebook.member_names(list) where exists (select from duebook.members where list_id = list and user_id = duebook.me())
    and coalesce(list = nullif(current_setting('duebook.token_list', true), ''), true);
end $$;

grant execute on function duebook.list_members to authenticated;

-- schema/lists/member_names.sql
-- Everyone whom a list names, each under a name that nobody else there has. Of names that look alike, the one that
-- was in the list first stays plain, and the others are numbered. A former member has no role.
create or replace function duebook.member_names(list text)
returns table (user_id uuid, name text, role text, joined_at timestamptz)
language sql stable set search_path = '' as $$
  select user_id, display_name || case when number > 1 then ' (' || number || ')' else '' end, role, joined_at
  from (
    select m.*, p.display_name, row_number() over (
      partition by p.name_key order by m.role is null, greatest(m.joined_at, p.named_at), m.user_id) as number
    from (
      select user_id, role, joined_at from duebook.members where list_id = list
      union all
      select user_id, membership ->> 'role', (membership ->> 'joined_at')::timestamptz from duebook.former_members f
      where list_id = list and is_named and not exists (select from duebook.members where (user_id, list_id) = (f.user_id, list))
    ) m, lateral (select * from duebook.profiles where user_id = m.user_id offset 0) p) numbered
$$;

-- schema/lists/my_joining_positions.sql
-- By list id, where the caller joined in the order of all changes. The policies hide history and trash up to there.
create or replace function duebook.my_joining_positions() returns jsonb
language plpgsql stable security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
begin
  return (
    select jsonb_object_agg(list_id, joined_position) from duebook.members
    where user_id = me and joined_position is not null and coalesce(list_id = nullif(current_setting('duebook.token_list', true), ''), true));
end $$;

grant execute on function duebook.my_joining_positions to authenticated;

-- schema/lists/my_list_ids.sql
-- The one membership function: the lists in which the caller has at least this role. Every policy on a list's data
-- goes through it. It reads `members` with its owner's rights, so no policy on that table can widen it.
-- A personal token may narrow it to one list, or to viewing.
create or replace function duebook.my_list_ids(least_role text) returns setof text
language plpgsql stable security definer rows 10 set search_path = '' set enable_bitmapscan = off as $$
declare
  me uuid := duebook.me();
  only_list text := nullif(current_setting('duebook.token_list', true), '');
  may_write boolean := (current_setting('duebook.token_access', true) = 'read') is not true;
begin
  return query
  select list_id from duebook.members
  where user_id = me and (least_role = 'viewer' or (may_write and role in ('owner', least_role)))
    and coalesce(list_id = only_list, true);
end $$;

grant execute on function duebook.my_list_ids to authenticated;

-- schema/lists/notes_of_lists.sql
-- By id, the notes of those of these lists that have any, cut to `length`. They are too long to come with every call.
create or replace function duebook.notes_of_lists(list_ids text[], length integer default 2147483647) returns json
language plpgsql stable set search_path = '' as $$
begin
  return (select json_object_agg(id, left(notes, length)) from duebook.lists where id = any (list_ids) and notes is not null);
end $$;

grant execute on function duebook.notes_of_lists to authenticated;

-- schema/lists/open_invitation.sql
-- What an invitation offers the holder of its secret, or null. With `accept`, it is taken up: by a newcomer who
-- `has_room`, or by a viewer whom it makes an editor. No link takes rights away.
-- A member is always told of their own list, so that accepting twice is no error.
create or replace function duebook.open_invitation(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  hash bytea := decode(request ->> 'secret_hash', 'hex');
  invitation duebook.invitations;
  list duebook.lists;
  membership duebook.members;
  usable boolean;
  gives_more boolean;
begin
  perform duebook.require_right('account');
  if request ? 'accept' then
    perform duebook.lock_lists(jsonb_build_object(
      'alone', true, 'list_ids', array(select list_id from duebook.invitations where secret_hash = hash)));
  end if;
  select * into invitation from duebook.invitations where secret_hash = hash for update;
  select * into list from duebook.lists where id = invitation.list_id and deleted_at is null;
  select * into membership from duebook.members where list_id = list.id and user_id = me;
  usable := not invitation.used and invitation.expires_at > current_setting('duebook.now')::timestamptz;
  if list.id is null or not (usable or membership.role is not null) then
    return 'null';
  end if;
  gives_more := usable and (membership.role is null or (membership.role, invitation.role) = ('viewer', 'editor'));

  if request ? 'accept' and gives_more and (membership.role is not null or (request -> 'has_room')::boolean) then
    update duebook.invitations set used = true where secret_hash = hash;
    insert into duebook.members (user_id, list_id, role, name, name_key, joined_position)
    select me, list.id, invitation.role, name, name_key, nextval('duebook.positions') from duebook.distinct_name(me, list)
    on conflict (user_id, list_id) do update set role = excluded.role
    returning * into membership;
    perform duebook.mark_irreversible();
  end if;
  return json_build_object(
    'list_name', coalesce(membership.name, list.name),
    'role', case when gives_more then invitation.role else membership.role end,
    'is_member', membership.role is not null,
    'owner_name', (select name from duebook.member_names(list.id) where role = 'owner'));
end $$;

grant execute on function duebook.open_invitation to authenticated;

-- schema/lists/personal_setting.sql
create or replace function duebook.personal_setting(wanted text) returns jsonb
language plpgsql stable set search_path = '' as $$
begin
  return (
    select value from duebook.personal_settings
    where list_id = any (array(select duebook.my_list_ids('viewer'))) and key = wanted);
end $$;

grant execute on function duebook.personal_setting to authenticated;

-- schema/lists/raise_list_revision.sql
create or replace function duebook.raise_list_revision() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.lists set revision = nextval('duebook.positions') where id = coalesce(new.list_id, old.list_id);
  return null;
end $$;

-- schema/lists/raise_members_revisions.sql
-- A person's name shows in the lists that they are or were in.
create or replace function duebook.raise_members_revisions() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.lists set revision = nextval('duebook.positions')
  where id = any (array(
    select list_id from duebook.members where user_id = new.user_id
    union select list_id from duebook.former_members where user_id = new.user_id));
  return null;
end $$;

-- schema/lists/raise_old_parents_revision.sql
-- Its count of subtasks has changed. Delta sync finds a subtask's present parent by itself, but not a former one.
create or replace function duebook.raise_old_parents_revision() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.todos set revision = nextval('duebook.positions') where id = old.parent_id;
  return null;
end $$;

-- schema/lists/raise_own_revision.sql
create or replace function duebook.raise_own_revision() returns trigger language plpgsql set search_path = '' as $$
begin
  new.revision := nextval('duebook.positions');
  return new;
end $$;

-- schema/lists/read_etag.sql
-- A short text that differs whenever one of the caller's lists does, as revisions only rise.
create or replace function duebook.read_etag(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (select to_json(count(*) || '.' || sum(revision)) from duebook.lists);
end $$;

grant execute on function duebook.read_etag to authenticated;

-- schema/lists/read_my_lists.sql
create or replace function duebook.read_my_lists(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (select json_agg(l) from duebook.my_lists l);
end $$;

grant execute on function duebook.read_my_lists to authenticated;

-- schema/lists/read_overview.sql
-- The caller's lists with their unused invitations; with `tags`, also what the app's sidebar counts.
create or replace function duebook.read_overview(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  me uuid := duebook.me();
  list_ids text[] := array(select id from duebook.my_lists where deleted_at is null);
  active_ids text[] := array(select id from duebook.my_lists where deleted_at is null and not archived);
  tags json[] := '{}';
  assigned bigint := 0;
begin
  if request ? 'tags' then
    with counted as materialized (
      select t.tags, t.tag_keys, t.assignee_id from duebook.todos t
      where t.list_id = any (active_ids) and t.open_until = 'infinity' and (t.tags <> '{}' or t.assignee_id = me))
    select array(
      select json_build_object('name', min(tag.name), 'open', count(*)) from counted c, unnest(c.tags, c.tag_keys) tag(name, key)
      group by tag.key order by count(*) desc, tag.key limit 500), count(*)
    into tags, assigned from counted where assignee_id = me;
  end if;
  return json_build_object(
    'lists', duebook.read_my_lists('{}'),
    'personal', duebook.read_personal_settings(),
    'day_order', (duebook.day_order(current_setting('duebook.now')::timestamptz)).ids,
    'notes', duebook.notes_of_lists(list_ids, (request ->> 'notes_length')::integer),
    'invitations', array(
      select json_build_object(
        'id', encode(substr(secret_hash, 1, 8), 'hex'), 'list_id', list_id, 'role', role, 'expires_at', expires_at)
      from duebook.invitations
      where list_id = any (list_ids) and not used and expires_at > current_setting('duebook.now')::timestamptz
      order by expires_at),
    'tags', tags, 'assigned_to_me', assigned);
end $$;

grant execute on function duebook.read_overview to authenticated;

-- schema/lists/read_personal_settings.sql
-- All of them by key, and the todo that the timer runs on, unless that is out of reach by now.
create or replace function duebook.read_personal_settings() returns jsonb language plpgsql stable set search_path = '' as $$
declare
  settings jsonb := (
    select coalesce(jsonb_object_agg(key, value), '{}') from duebook.personal_settings
    where list_id = any (array(select duebook.my_list_ids('viewer'))));
begin
  return jsonb_build_object('settings', settings, 'timed_todo', (
    select to_jsonb(t) from (
      select id, list_id, title, completed_at, trashed_at from duebook.todos where id = settings #>> '{timer,todo_id}') t));
end $$;

grant execute on function duebook.read_personal_settings to authenticated;

-- schema/lists/read_tombstones.sql
-- The todos that left each list after the given revision, and the lists for which that is no longer known.
create or replace function duebook.read_tombstones(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  most integer := request -> 'limit';
begin
  return json_build_object(
    'todo_ids', array(
      select d.todo_id from jsonb_each(request -> 'since') since, lateral (
        select todo_id from duebook.tombstones where list_id = since.key and revision > since.value::bigint limit most) d
      limit most),
    'forgotten_lists', array(
      select id from duebook.lists where forgotten_revision > (request -> 'since' -> id)::bigint));
end $$;

grant execute on function duebook.read_tombstones to authenticated;

-- schema/lists/release_todos.sql
-- For someone who can no longer edit a list: their claims end, and each open todo of theirs goes to whoever is next
-- in its rotation, who is told, or to nobody. What they finished keeps their name.
create or replace function duebook.release_todos(list text, member uuid) returns void
language plpgsql set search_path = '' as $$
begin
  with released as (
    update duebook.todos t set (assignee_id, turn) = (
      select min(next.user_id::text)::uuid, coalesce(min(next.place) - 1, t.turn) from (
        select * from unnest(t.rotation) with ordinality turns(user_id, place)
        where user_id in (select user_id from duebook.members where list_id = list and role <> 'viewer')
        order by place <= t.turn + 1, place limit 1) next)
    where list_id = list and assignee_id = member and completed_at is null
    returning id, assignee_id, open_until)
  insert into duebook.notifications (user_id, todo_id, kind, sender_id, ring_at)
  select assignee_id, id, 'assigned', duebook.me(), duebook.reminder_clock(duebook.writer_clock())
  from released where assignee_id <> duebook.me() and open_until = 'infinity' on conflict do nothing;
  update duebook.todos set claimed_by = null, claimed_user = null, claimed_until = null
  where list_id = list and claimed_until is not null and claimed_user = member;
end $$;

-- schema/lists/rename_for_members.sql
create or replace function duebook.rename_for_members() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.members m set (name, name_key) = (select * from duebook.distinct_name(m.user_id, new))
  where m.list_id = new.id;
  return null;
end $$;

-- schema/lists/set_role.sql
-- The owner makes a member an editor or a viewer. The latter ends the unused links that would make them an editor
-- again. Returns how many it ended.
create or replace function duebook.set_role(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  member uuid := request ->> 'member_id';
  wanted text := request ->> 'role';
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  if wanted = 'owner' or not exists (
    select from duebook.members
    where list_id = list and user_id = member and role <> 'owner' and list in (select duebook.my_list_ids('owner')))
  then
    raise insufficient_privilege;
  end if;
  perform duebook.mark_irreversible();
  update duebook.members set role = wanted where list_id = list and user_id = member and role <> wanted;
  if not found or wanted = 'editor' then
    return '0';
  end if;
  perform duebook.release_todos(list, member);
  return duebook.cancel_invitations(jsonb_build_object('list_id', list, 'role', 'editor'));
end $$;

grant execute on function duebook.set_role to authenticated;

-- schema/lists/suspend_or_restore_members.sql
-- Deleting a list ends its sharing. Only undo brings the members back: by any other way, the list returns private.
create or replace function duebook.suspend_or_restore_members() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.deleted_at is not null then
    delete from duebook.invitations where list_id = new.id;
    with suspended as (delete from duebook.members m where list_id = new.id and role <> 'owner' returning m.*)
    insert into duebook.former_members select user_id, list_id, true, to_jsonb(suspended) from suspended
    on conflict (user_id, list_id) do update set is_named = true, membership = excluded.membership;
    return null;
  end if;
  if current_setting('duebook.action', true) = 'undo' then
    -- The trigger rename_for_members comes next, and keeps each member's list names distinct.
    insert into duebook.members
    select m.* from duebook.former_members f, jsonb_populate_record(null::duebook.members, f.membership) m
    where f.list_id = new.id and f.membership is not null;
  end if;
  update duebook.former_members set membership = null where list_id = new.id;
  return null;
end $$;

-- schema/reading/agenda_todos.sql
-- The open todos on the agenda from today to `last_day`, overdue ones included. With `last_day` today, this is Today.
create or replace function duebook.agenda_todos(list_ids text[], today date, last_day date, last_day_ends timestamptz)
returns text[] language plpgsql stable set search_path = '' as $$
begin
  return array(
    select duebook.dated_todos(list_ids, last_day, last_day_ends, today)
    except select unnest(duebook.hidden_todos(list_ids, today)));
end $$;

grant execute on function duebook.agenda_todos to authenticated;

-- schema/reading/blocked_todos.sql
-- The open todos that wait for another open one, and their subtasks.
create or replace function duebook.blocked_todos(list_ids text[]) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.with_subtasks(array(
    select t.id from duebook.todos t
    where t.list_id = any (list_ids) and t.open_until = 'infinity' and t.blocked_by <> '{}'
      and 'infinity' = (select max(open_until) from (select open_until from duebook.todos where id = any (t.blocked_by)) blockers
        having count(*) > 0)));  -- the count keeps max() from being answered by a scan of another index
end $$;

grant execute on function duebook.blocked_todos to authenticated;

-- schema/reading/comments_of.sql
-- The latest `most` comments of each todo, or of its `oldest` so many, cut to `text_length`. All together stay
-- within what any reply could show. Those that match the most `patterns` of a search count as the latest.
create or replace function duebook.comments_of(
  ids text[], most integer, text_length integer, oldest integer default null, patterns text[] default null)
returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select json_agg(json_build_object(
      'id', id, 'todo_id', todo_id, 'text', left(text, text_length), 'author_id', author_id, 'made_at', made_at,
      'imported', imported)
      order by made_at, position)
    from (
      select *, sum(least(octet_length(text), 4 * text_length)) over (order by recency, todo_id) as bytes
      from unnest(ids) todo(wanted), lateral (
        select *, row_number() over (order by matches desc, made_at desc, position desc) as recency
        from (
          select *, (select count(*) from unnest(patterns) pattern where search like pattern) as matches
          from duebook.comments where todo_id = wanted and minutes is null order by made_at, position limit oldest) c
        order by recency limit most) latest) counted
    where bytes < 1000000 or recency = 1);
end $$;

grant execute on function duebook.comments_of to authenticated;

-- schema/reading/dated_todos.sql
-- The open todos that are due by `last_day` (or before `ends`, if they have a time), have their deadline by then, or
-- start on `starting`. Each part is a query of its own, so that each has its index.
create or replace function duebook.dated_todos(list_ids text[], last_day date, ends timestamptz, starting date)
returns setof text language plpgsql stable set search_path = '' as $$
begin
  return query
  select id collate "default" from duebook.todos
  where list_id = any (list_ids) and open_until = 'infinity' and due_at is null and due_on <= last_day
  union all
  select id collate "default" from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and due_at < ends
  union all
  select id collate "default" from duebook.todos
  where list_id = any (list_ids) and open_until = 'infinity' and (deadline <= last_day or start = starting);
end $$;

grant execute on function duebook.dated_todos to authenticated;

-- schema/reading/day_order.sql
-- The todos that the caller put first in Today and that have not been put off since, in that order.
-- domain/edits/day_order.py has the same rule.
create or replace function duebook.day_order(clock timestamptz, out ids text[], out positions bigint[])
language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  planned jsonb := duebook.personal_setting('day order');
  planned_on date := planned ->> 'day';
  held_since text[] := case when planned_on < today
    then duebook.on_hold_todos(array(select duebook.my_list_ids('viewer')), planned_on) else '{}' end;
begin
  select array_agg(t.id order by place), array_agg(t.position order by place) into ids, positions
  from jsonb_array_elements_text(planned -> 'todo_ids') with ordinality wanted(id, place),
    lateral (select * from duebook.todos where id = wanted.id offset 0) t
  where (least(t.due_on, (t.due_at at time zone zone)::date, t.deadline) <= planned_on or t.start = today and today = planned_on)
    and (t.id <> all (held_since) or t.deadline < planned_on);
end $$;

grant execute on function duebook.day_order to authenticated;

-- schema/reading/filter_ids.sql
-- The conditions of a filter that depend on other todos or on the day. A todo matches them if it is among `included`
-- and not among `excluded`. Either is null when no condition restricts it.
create or replace function duebook.filter_ids(
  filter jsonb, list_ids text[], clock timestamptz, out included text[], out excluded text[])
language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  last_day date := filter -> 'days' -> today::text ->> 'dated_to';
  last_day_ends timestamptz := (last_day + 1)::timestamp at time zone zone;
begin
  if filter ? 'ids' then
    included := array(select jsonb_array_elements_text(filter -> 'ids'));
  end if;
  if filter ? 'overdue' then
    included := duebook.narrow_ids(included, duebook.overdue_todos(list_ids, today, clock));
  end if;
  if filter ? 'blocked' then
    included := duebook.narrow_ids(included, duebook.blocked_todos(list_ids));
  end if;
  if filter ? 'someday' then
    included := duebook.narrow_ids(included, duebook.on_hold_todos(list_ids, 'infinity'));
  end if;
  if filter ? 'starts_later' then
    included := duebook.narrow_ids(included, duebook.narrow_ids(duebook.hidden_todos(list_ids, today), duebook.with_subtasks(
      array(select id from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and start > today))));
  end if;
  if last_day is not null and filter ? 'started' then
    included := duebook.narrow_ids(included, duebook.agenda_todos(list_ids, today, last_day, last_day_ends));
  elsif last_day is not null and included is distinct from '{}' then
    included := duebook.narrow_ids(included, array(select distinct duebook.dated_todos(list_ids, last_day, last_day_ends, today)));
  elsif filter ? 'started' then
    excluded := duebook.hidden_todos(list_ids, today);
  end if;
  if filter ? 'ready' then
    excluded := excluded || duebook.unready_todos(list_ids, today, clock);
  end if;
end $$;

grant execute on function duebook.filter_ids to authenticated;

-- schema/reading/find_import_matches.sql
-- The todos that a file's may be the same as. Those with one of its ids can be in any list; the rest are in the lists
-- that it names, or in one to which such a todo has moved. `sources`, `own_ids` and `titles` are objects used as sets.
-- A large file sends no titles, and gets all of those lists. `matched` has the ids that import_matches adds.
create or replace function duebook.find_import_matches(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  sources jsonb := request -> 'sources';
  own_ids jsonb := request -> 'own_ids';
  titles jsonb := request -> 'titles';
  list_ids text[] := array(select jsonb_array_elements_text(request -> 'list_ids'));
  trashed_since timestamptz := case when (request -> 'with_trash')::boolean
    then current_setting('duebook.now')::timestamptz - interval '30 days' else 'infinity' end;
  matched jsonb := (
    select coalesce(jsonb_object_agg(todo_id, source_ids), '{}') from duebook.import_matches
    where user_id = duebook.me() and sources ?| source_ids);
begin
  if sources <> '{}' then
    list_ids := list_ids || array(
      select distinct list_id from duebook.todos
      where list_id = any (array(select duebook.my_list_ids('viewer'))) and (sources ? source_id or own_ids ? id or matched ? id));
  end if;
  return json_build_object('source_ids', matched,
    'row_ids_since', (select row_ids_since from duebook.profiles where user_id = duebook.me()), 'todos', (
    select coalesce(json_strip_nulls(json_agg(t order by position)), '[]')
    from (
      select id, list_id, parent_id, position, title, due_on, due_at, repeat, completed_at, trashed_at, source_id, added_by
      from duebook.todos
      where list_id = any (list_ids) and (trashed_at is null or trashed_at > trashed_since)
        and (titles is null or titles ? title or sources ? source_id or own_ids ? id or matched ? id)) t));
end $$;

grant execute on function duebook.find_import_matches to authenticated;

-- schema/reading/first_page_by_due.sql
-- The commonest page, as page_by_due would give it, from the tops of ordered indexes and the lists' counters.
-- So it costs what it returns, however many todos there are.
create or replace function duebook.first_page_by_due(scope duebook.todo_scope, size integer) returns duebook.todo_page
language plpgsql stable set search_path = '' set enable_bitmapscan = off as $$
declare
  zone text := current_setting('duebook.timezone');
  page duebook.todo_page;
  closed_ids text[];
begin
  page.ids := array(
    with days as (
      select t.* from unnest(scope.list_ids) list(id), lateral (
        select id, due_on, due_at, priority, position from duebook.todos
        where list_id = list.id and open_until = 'infinity' and due_at is null
        order by due_at, due_on, priority, position limit size) t
      order by due_on, priority, position limit size)
    select id from (
      select * from days
      union all
      -- Once the days fill the page, no time from the last one's midnight on can get in.
      select t.* from unnest(scope.list_ids) list(id), lateral (
        select id, due_on, due_at, priority, position from duebook.todos
        where list_id = list.id and open_until = 'infinity'
          and due_at < (select coalesce((select due_on from days offset size - 1)::timestamp at time zone zone, 'infinity'))
        order by due_at, due_on, priority, position limit size) t) tops
    order by coalesce(due_at, due_on::timestamp at time zone zone), due_at nulls first, priority, position limit size);
  page.total := 0;
  if scope.open_from < 'infinity' then
    closed_ids := array(
      select id from duebook.todos
      where list_id = any (scope.list_ids) and open_until >= scope.open_from and open_until < 'infinity'
      order by open_until desc, position);
    if closed_ids <> '{}' then
      page.total := cardinality(closed_ids);
      page.last_completion := (select open_until from duebook.todos where id = closed_ids[1]);
      page.ids := (page.ids || closed_ids)[:size];
    end if;
  end if;
  page.total := page.total + coalesce(scope.open_count, 0);
  return page;
end $$;

grant execute on function duebook.first_page_by_due to authenticated;

-- schema/reading/first_page_by_ids.sql
-- The first page of open todos for a filter that filter_ids answers alone, as page_by_due would give it, but without
-- reading every match. Null for any other filter, and if the first todos by due hold too few matches to fill it.
create or replace function duebook.first_page_by_ids(filter jsonb, scope duebook.todo_scope, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  conditions jsonb := filter - '{status,list,list_id}'::text[];
  days jsonb := jsonb_path_query_first(filter, '$.days.*');
  is_agenda boolean := conditions - 'days' = '{"started": true}' and days - 'dated_to' = '{}' and filter ->> 'status' = 'open';
  ids record;
  page duebook.todo_page;
begin
  if (is_agenda or conditions in ('{"ready": true}', '{"overdue": true}')) is not true then
    return null;
  end if;
  ids := duebook.filter_ids(filter, scope.list_ids, clock);
  scope.open_from := 'infinity';
  page := duebook.first_page_by_due(scope, size + 100 + coalesce(cardinality(ids.excluded), 0));
  if is_agenda then
    page.ids := (duebook.day_order(clock)).ids || page.ids;
  end if;
  page.ids := array(
    select id from unnest(page.ids) with ordinality top(id, place)
    where id = any (ids.included) or id <> all (ids.excluded) group by id order by min(place) limit size);
  -- `is true` leaves the ids as the only condition that an index can serve.
  page.total := coalesce(cardinality(ids.included), page.total - (
    select count(*) from duebook.todos where id = any (ids.excluded) and (open_until = 'infinity') is true));
  return case when cardinality(page.ids) = least(size, page.total) then page end;
end $$;

grant execute on function duebook.first_page_by_ids to authenticated;

-- schema/reading/hidden_todos.sql
-- The todos that the agenda leaves out: those on hold, until their deadline has passed.
create or replace function duebook.hidden_todos(list_ids text[], today date) returns text[]
language plpgsql stable set search_path = '' as $$
declare
  on_hold text[] := duebook.on_hold_todos(list_ids, today);
begin
  return array(select id from duebook.todos where id = any (on_hold) and (deadline < today) is not true);
end $$;

grant execute on function duebook.hidden_todos to authenticated;

-- schema/reading/matching_todos.sql
-- The todos that match a filter, with what orders them. It is planned for each call, so unused conditions cost nothing.
-- `whole` says that the words are there as whole words, and `equal` that they are the whole title.
create or replace function duebook.matching_todos(filter jsonb, scope duebook.todo_scope, clock timestamptz)
returns table (
  id text, list_id text, parent_id text, open_until timestamptz, closed_at timestamptz, due_on date, due_at timestamptz,
  priority duebook.priority, "position" bigint, added_at timestamptz, section text, rank numeric,
  whole boolean, equal boolean)
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  f record;
  -- The server does not know the user's today beforehand, so it sends the days for each that it could be.
  days record;
  ids record := duebook.filter_ids(filter, scope.list_ids, clock);
  with_tags text[] := duebook.stored_tag_keys(filter -> 'tags', scope);
  without_tags text[] := duebook.stored_tag_keys(filter -> 'without_tags', scope);
  wanted_section text;
  commented text[];
  has_zone boolean := false;
begin
  if ids.included = '{}' then
    return;
  end if;
  select * into f from jsonb_to_record(filter) as (
    parent text, priority duebook.priority, assignees uuid[], max_minutes integer, untouched_days integer,
    patterns text[], joined_patterns text[], spaced_patterns text[], whole_words text[], title text,
    undated boolean, repeating boolean, ready boolean, claimed boolean, claimed_by text, only_deadline boolean, mine boolean,
    unassigned boolean, writable boolean, not_scheduled_ahead boolean, zoned boolean, since jsonb,
    no_deadline boolean, completers uuid[], lapsed_claim text);
  select * into days from jsonb_to_record(coalesce(filter -> 'days' -> today::text, '{}')) as (
    due_from date, due_to date, deadline_to date, dated_from date, completed_from date, completed_to date);
  if f.since is not null then
    scope.list_ids := array(select list from unnest(scope.list_ids) list where f.since ? list);
  end if;
  -- Only the first zone moves completed todos.
  if f.zoned then
    has_zone := (select timezone is not null from duebook.profiles where user_id = duebook.me());
  end if;
  if filter ? 'section' then
    wanted_section := duebook.stored_key(filter -> 'section', array(
      select distinct t.section_key from duebook.todos t where t.list_id = any (scope.list_ids) and t.section is not null));
  end if;
  -- Only reads look into comments, so that another member's words cannot steer a change. An index knows which todos have
  -- any; asking each row would unpack nearly all its columns.
  if f.patterns is not null and f.whole_words is null then
    select array_agg(t.id) into commented from duebook.todos t
    where t.list_id = any (scope.list_ids) and t.open_until between scope.open_from and scope.open_to and t.comment_count > 0;
  end if;

  return query
  select t.id collate "default", t.list_id collate "default", t.parent_id collate "default", t.open_until,
    coalesce(t.trashed_at, t.completed_at), t.due_on, t.due_at, t.priority, t.position, t.added_at, t.section, t.rank,
    -- Folding takes hyphens out, yet they part words too: so the text is also tried as it was written.
    f.whole_words is null or not exists (
      select from unnest(f.whole_words) word where d.words !~ word and lower(d.written collate "default") !~ word),
    f.title is not null and d.words = f.title
  from duebook.todos t, lateral (
    -- A time entered before the user had a zone is stored as that clock reading in UTC.
    select coalesce(t.due_on, (t.due_at at time zone case when t.floating_for is null then zone else 'UTC' end)::date) as due_day,
      case when f.title is not null then split_part(t.search, E'\n', 1)
        when commented is not null and t.id = any (commented)
        then t.search || (select string_agg(E'\n' || c.search, '') from duebook.comments c where c.todo_id = t.id and c.minutes is null)
        else t.search end as words,
      case when f.title is null then concat_ws(' ', t.title, t.tags, t.notes) else t.title end as written) d
  -- With ids, `is true` keeps old statistics from having whole lists searched for them.
  where case when ids.included is null then t.list_id = any (scope.list_ids) else (t.list_id = any (scope.list_ids)) is true end
    and t.open_until between scope.open_from and scope.open_to
    and (scope.open_from < 'infinity' and coalesce(f.ready, f.claimed) is null or t.open_until = 'infinity')
    and (scope.open_from > '-infinity' or t.trashed_at is null or t.trashed_at > clock - interval '30 days')
    and (ids.included is null or t.id = any (ids.included))
    and (ids.excluded is null or t.id <> all (ids.excluded))
    and (f.parent is null or t.parent_id = f.parent)
    and (f.priority is null or t.priority = f.priority)
    and (with_tags is null or t.tag_keys @> (with_tags collate "C"))
    and (without_tags is null or not t.tag_keys && (without_tags collate "C"))
    and (wanted_section is null or t.section is not null and t.section_key = wanted_section)
    and (f.assignees is null or t.assignee_id = any (f.assignees))
    and (f.max_minutes is null or t.minutes <= f.max_minutes)
    and (f.untouched_days is null or coalesce(t.changed_at, t.added_at) <= clock - f.untouched_days * interval '1 day')
    and (f.patterns is null or d.words like all (f.patterns))
    and (f.joined_patterns is null or not exists (
      select from unnest(f.joined_patterns, f.spaced_patterns) word(joined, spaced)
      where d.words not like joined and d.words not like spaced))
    and (coalesce(days.due_from, days.due_to) is null or case when f.only_deadline
      then t.deadline between coalesce(days.due_from, '-infinity') and coalesce(days.due_to, 'infinity')
        and (d.due_day between coalesce(days.due_from, '-infinity') and coalesce(days.due_to, 'infinity')) is not true
      else d.due_day between coalesce(days.due_from, '-infinity') and coalesce(days.due_to, 'infinity') end)
    and (days.deadline_to is null or t.deadline <= days.deadline_to)
    and (days.dated_from is null or greatest(d.due_day, t.deadline) >= days.dated_from and not t.someday
      and t.list_id not in (select l.id from duebook.lists l where l.someday))
    and (days.completed_from is null or t.open_until >= days.completed_from::timestamp at time zone zone
      or scope.open_from = '-infinity' and t.trashed_at is not null)
    and (coalesce(days.completed_from, days.completed_to) is null or not t.cancelled and (t.completed_at at time zone zone)::date
      between coalesce(days.completed_from, '-infinity') and coalesce(days.completed_to, 'infinity'))
    and (f.completers is null or t.completed_at is not null and not t.cancelled and coalesce(t.completed_by,
      -- Nobody else can have completed a todo in a list that was never shared.
      case when t.list_id in (select l.id from duebook.lists l where not l.shared) then (select duebook.me()) end) = any (f.completers))
    and (f.no_deadline is null or t.deadline is null)
    and (f.lapsed_claim is null or t.lapsed_claim = f.lapsed_claim)
    and (f.undated is null or t.due_on is null and t.due_at is null)
    and (f.repeating is null or t.repeat is not null)
    and (f.claimed is null or t.claimed_until > clock)
    and (f.claimed_by is null or t.claimed_by = f.claimed_by and t.claimed_user = (select duebook.me()))
    and (f.mine is null or t.assignee_id is null or t.assignee_id = (select duebook.me()))
    and (f.unassigned is null or t.assignee_id is null)
    and (f.writable is null or t.list_id in (select duebook.my_list_ids('editor')))
    and (f.not_scheduled_ahead is null or (d.due_day >= today) is not true)
    and (not has_zone or t.open_until in ('-infinity', 'infinity'))
    and (f.zoned is null or (select duebook.me()) in (t.floating_for, t.remind_at_floating_for)
      or t.completed_at is null and t.series ? 'zone')
    and (f.since is null or t.revision > (f.since -> t.list_id)::bigint);
end $$;

grant execute on function duebook.matching_todos to authenticated;

-- schema/reading/narrow_ids.sql
-- The ids that are in both arrays. A null `so_far` stands for all todos.
create or replace function duebook.narrow_ids(so_far text[], ids text[]) returns text[]
language plpgsql immutable set search_path = '' as $$
begin
  return case when so_far is null then ids else array(select unnest(so_far) intersect select unnest(ids)) end;
end $$;

grant execute on function duebook.narrow_ids to authenticated;

-- schema/reading/on_hold_todos.sql
-- The open todos whose start has not come, their subtasks, and those of lists whose start has not come.
create or replace function duebook.on_hold_todos(list_ids text[], today date) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.with_subtasks(array(
    select id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and (start > today or someday))
  ) || array(
    select id from duebook.todos where open_until = 'infinity'
      and list_id = any (array(select id from duebook.lists where id = any (list_ids) and (start > today or someday))));
end $$;

grant execute on function duebook.on_hold_todos to authenticated;

-- schema/reading/open_export_cursor.sql
-- Begins an export, within a transaction: gives the caller's lists and personal settings, and opens a cursor on their
-- todos for read_export_page. All are as of one moment, and no value has to hold a whole account.
create or replace function duebook.open_export_cursor(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  todos refcursor := 'export';
begin
  open todos no scroll for
    select json_build_array(json_strip_nulls(to_json(t)), case when t.comment_count > 0 or t.spent is not null then (
      select json_agg(c order by c.made_at, c.position) from duebook.comments c where c.todo_id = t.id) end)
    from (
      select id, list_id, title, tags,
      priority, minutes, due_on, due_at,
      deadline, start, someday, due_shift,
      start_shift, floating_for, remind, remind_at,
      remind_at_floating_for, remind_at_exact, notify, notify_everyone,
      snoozes, repeat, repeat_from_completion, series,
      if_missed, skip_dates, excused, streak,
      next_id, next_digest, parent_id, section,
      position, rank, blocked_by, assignee_id,
      rotation, turn, claimed_by, claimed_user,
      claimed_until, lapsed_claim, added_by, began_by,
      added_at, source_id, completed_at, completed_by,
      cancelled, trashed_at, comment_count, spent, notes from duebook.todos
      where list_id = any (array(select duebook.my_list_ids('viewer')))
        and (trashed_at is null or trashed_at > current_setting('duebook.now')::timestamptz - interval '30 days')
      order by case when section is not null then array_position((select sections from duebook.lists where id = list_id), section) end
        nulls first, coalesce(rank, position), position) t;
  return json_build_array(
    (select json_agg(l order by not l.inbox, l.name_key) from (
      select m.*, notes from duebook.my_lists m join duebook.lists using (id)) l),
    duebook.read_personal_settings());
end $$;

grant execute on function duebook.open_export_cursor to authenticated;

-- schema/reading/overdue_todos.sql
-- The open todos whose due or deadline has passed, unless they are hidden. domain/overdue.py has the same rule.
create or replace function duebook.overdue_todos(list_ids text[], today date, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return array(
    select duebook.dated_todos(list_ids, today - 1, clock, null) except select unnest(duebook.hidden_todos(list_ids, today)));
end $$;

grant execute on function duebook.overdue_todos to authenticated;

-- schema/reading/page_by_age.sql
-- The most recently added first.
create or replace function duebook.page_by_age(
  filter jsonb, scope duebook.todo_scope, bookmark jsonb, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  after_added timestamptz := coalesce(bookmark ->> 'added_at', 'infinity');
  after_position bigint := coalesce(bookmark ->> 'position', '0');
  page duebook.todo_page;
begin
  with matches as materialized (select id, added_at, position from duebook.matching_todos(filter, scope, clock))
  select count(*), array(
    select id from matches where (added_at, position) < (after_added, after_position)
    order by added_at desc, position desc limit size)
  into page.total, page.ids from matches;
  return page;
end $$;

grant execute on function duebook.page_by_age to authenticated;

-- schema/reading/page_by_due.sql
-- On the agenda, the caller's order of Today goes before all else.
-- Open todos by due (days before times), priority and order added; then closed ones, newest first.
-- Only the completions that the first page saw count for the order, so a todo completed meanwhile keeps its place.
create or replace function duebook.page_by_due(
  filter jsonb, scope duebook.todo_scope, bookmark jsonb, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  closed_until timestamptz := coalesce(bookmark ->> 'closed_until', '9999-01-01');
  planned bigint[] := case when filter ? 'started' and filter @? '$.days.*.dated_to' then (duebook.day_order(clock)).positions end;
  page duebook.todo_page;
begin
  -- The bookmark is a row without an id, so that it gets its sort key in the same way.
  with keyed as materialized (
    select id, closed_at, closed_at is not null as closed, position,
      coalesce(array_position(planned, position), 2147483647) as place,
      coalesce(-date_part('epoch', closed_at), date_part('epoch', coalesce(due_at, due_on::timestamp at time zone zone)),
        'infinity') as moment,
      closed_at is null and due_at is not null as timed,
      coalesce(case when closed_at is null then priority end, 'none') as priority
    from (
      select id, case when open_until <= closed_until then closed_at end as closed_at, due_on, due_at, priority, position
      from duebook.matching_todos(filter, scope, clock)
      union all
      select null, * from jsonb_to_record(bookmark)
        as (closed_at timestamptz, due_on date, due_at timestamptz, priority duebook.priority, position bigint)
      where bookmark is not null) matches
  )
  select count(id), max(closed_at), array(
    select id from keyed
    where bookmark is null or (closed, place, moment, timed, priority, position) >
      (select closed, place, moment, timed, priority, position from keyed where id is null)
    order by closed, place, moment, timed, priority, position limit size)
  into page.total, page.last_completion, page.ids from keyed;
  return page;
end $$;

grant execute on function duebook.page_by_due to authenticated;

-- schema/reading/page_by_plan.sql
-- The lists' own order: by list, then by section, then by rank, with subtasks under their parents.
-- A todo's place is its list's key and a path of numbers: its section's place, then the rank and position of each
-- todo from the top down to itself.
create or replace function duebook.page_by_plan(
  filter jsonb, scope duebook.todo_scope, bookmark jsonb, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' as $$
declare
  list_keys jsonb := (
    select jsonb_object_agg(l ->> 'id', case when (l ->> 'inbox')::boolean then '' else concat(l ->> 'name_key', ' ', l ->> 'id') end)
    from json_array_elements(scope.lists) l);
  section_places jsonb := (
    select jsonb_object_agg(l ->> 'id', (
      select jsonb_object_agg(name, place) from json_array_elements_text(l -> 'sections') with ordinality s(name, place)))
    from json_array_elements(scope.lists) l);
  after_list text := coalesce(bookmark #>> '{place,0}', '');
  after_path numeric[] := array(select jsonb_array_elements_text(bookmark #> '{place,1}'));
  page duebook.todo_page;
begin
  with recursive climbing(id, list_id, above, section, path) as (
    select id, list_id, parent_id, section, array[coalesce(rank, position), position]
    from duebook.matching_todos(filter, scope, clock)
    union all
    -- `offset 0` keeps this one look-up by id for each row, whatever the statistics say.
    select c.id, c.list_id, parent.parent_id collate "default", parent.section,
      array[coalesce(parent.rank, parent.position), parent.position] || c.path
    from climbing c left join lateral (select * from duebook.todos where id = c.above offset 0) parent on true
    where c.above is not null and cardinality(c.path) < 40
  ), placed as materialized (
    select id, coalesce(list_keys ->> list_id, list_id) collate "C" as list_key,
      coalesce((section_places -> list_id -> section)::numeric, 0) || path as path
    from climbing where above is null
  )
  select (select count(*) from placed), coalesce(array_agg(id), '{}'), json_agg(json_build_array(list_key, path))
  into page.total, page.ids, page.places
  from (select * from placed where (list_key, path) > (after_list, after_path) order by list_key, path limit size) next;
  return page;
end $$;

grant execute on function duebook.page_by_plan to authenticated;

-- schema/reading/read_calendar_feed.sql
-- What the holder of a calendar secret may see: its owner's open todos with a date or a reminder, in the lists they are in right now.
-- Null for an unknown secret, and for a banned or deleted user.
create or replace function duebook.read_calendar_feed(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  profile duebook.profiles;
  today date := (request ->> 'now')::timestamptz at time zone 'UTC';
  notes_length integer := request -> 'notes_length';
  most integer := request -> 'most';
begin
  select p.* into profile from duebook.profiles p
  where p.feed_hash = decode(request ->> 'secret_hash', 'hex') and exists (select from duebook.active_user(p.user_id));
  if not found then
    return 'null';
  end if;
  return (
    with my_lists as (
      -- `offset 0` starts from the user's lists, whatever the statistics say.
      select l.id, m.name, l.start, l.someday
      from duebook.members m, lateral (select * from duebook.lists where id = m.list_id offset 0) l
      where m.user_id = profile.user_id and not l.archived and l.deleted_at is null
    ), nearest as (
      select t.id, t.list_id, t.position, t.title, t.due_on, t.due_at, t.deadline, left(t.notes, notes_length) as notes,
        t.repeat, t.repeat_from_completion, t.series, t.remind, t.minutes, t.added_at, t.section, t.remind_at,
        t.parent_id, t.start, t.someday, t.if_missed, t.skip_dates, t.excused
      from my_lists l, lateral (select * from duebook.todos where list_id = l.id and open_until = 'infinity' offset 0) t
      where t.due_on is not null or t.due_at is not null or t.deadline is not null or t.remind_at <> '{}'
      order by abs(coalesce(t.due_on, (t.due_at at time zone 'UTC')::date, t.deadline, (t.remind_at[1] at time zone 'UTC')::date) - today),
        t.position
      limit most
    )
    select json_build_object(
      'timezone', profile.timezone,
      'lists', (select coalesce(json_object_agg(id, my_lists order by id), '{}') from my_lists where id in (select list_id from nearest)),
      'reminded_of', array(
        select n.id from nearest n
        where case when n.due_at is not null or n.remind is not null or n.remind_at <> '{}'  -- only these can ring
          then exists (select from duebook.member_todos t where t.id = n.id and t.user_id = profile.user_id and t.is_recipient) end
        order by n.position),
      'parents', (
        select coalesce(json_object_agg(t.id, t order by t.id), '{}')
        from (
          select id, list_id, '' as title, parent_id, start, someday from duebook.todos
          where id = any (duebook.with_parents(array(select parent_id from nearest where parent_id is not null)))) t),
      'todos', (select coalesce(json_agg(nearest order by position), '[]') from nearest)));
end $$;

grant execute on function duebook.read_calendar_feed to duebook_server;

-- schema/reading/read_export_page.sql
-- The next todos of the export that open_export_cursor began, about `bytes` of them, each with its comments. Null at the end.
create or replace function duebook.read_export_page(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  todos refcursor := 'export';
  room bigint := request -> 'bytes';
  todo json;
  page json[];
begin
  while room > 0 loop
    fetch todos into todo;
    exit when not found;
    page := array_append(page, todo);
    room := room - pg_column_size(todo);
  end loop;
  return array_to_json(page);
end $$;

grant execute on function duebook.read_export_page to authenticated;

-- schema/reading/read_report.sql
-- Completions and logged minutes between two days, summed by what `by` needs. It is planned for each call, so that only
-- a report by tag reads the completed todos themselves: the others count in an index.
-- A todo is late if it was completed on a later day than its due or its deadline.
create or replace function duebook.read_report(request jsonb) returns json
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan set timezone = 'UTC' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  zone text := current_setting('duebook.timezone');
  days jsonb := request -> 'days' -> (clock at time zone zone)::date::text;
  first_day date := days ->> 'first';
  last_day date := days ->> 'last';
  begins timestamptz := first_day::timestamp at time zone zone;
  ends timestamptz := (last_day + 1)::timestamp at time zone zone;
  scope duebook.todo_scope := duebook.scope_for(request -> 'filter', clock);
  list_ids text[] := scope.list_ids;
  grouped text := request ->> 'by';
  with_people boolean := request -> 'with_people';
  sums json;
begin
  -- Until this function returns. A cast is quicker than `at time zone`, which looks the zone up for each row.
  perform set_config('timezone', zone, true);
  select json_agg(s) into sums from (
    select case when with_people or grouped = 'list' then list_id end as list_id, case when with_people then completed_by end as user_id,
      case when grouped = 'day' then open_until::date end as day, case when grouped = 'tag' then tags end as tags,
      count(*) as completed, 0 as spent, count(*) filter (where least(due_on, due_at::date, deadline) < open_until::date) as late
    from duebook.todos where list_id = any (list_ids) and open_until >= begins and open_until < ends and not cancelled
    group by 1, 2, 3, 4
    union all
    select list_id, author_id, case when grouped = 'day' then day end, case when grouped = 'tag' then tags end, 0, sum(minutes), 0
    from duebook.time_entries where list_id = any (list_ids) and day between first_day and last_day
    group by 1, 2, 3, 4) s;
  return json_build_object('lists', scope.lists, 'sums', coalesce(sums, '[]'),
    'never_shared', array(select id from duebook.lists where not shared));
end $$;

grant execute on function duebook.read_report to authenticated;

-- schema/reading/read_time_entries.sql
-- The next `limit` time entries of the caller's lists, by day, `after` a day and a position.
create or replace function duebook.read_time_entries(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return json_build_object('lists', duebook.read_my_lists('{}'), 'entries', array(
    select to_json(e) from duebook.time_entries e
    where list_id = any (array(select duebook.my_list_ids('viewer')))
      and (day, position) > ((request #>> '{after,0}')::date, (request #>> '{after,1}')::bigint)
    order by day, position limit (request -> 'limit')::integer));
end $$;

grant execute on function duebook.read_time_entries to authenticated;

-- schema/reading/read_todos.sql
-- One page of todos, with what showing them needs: their parents and blockers, their comments, and the lists.
create or replace function duebook.read_todos(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  filter jsonb := request -> 'filter';
  bookmark jsonb := request -> 'after';
  size integer := (request -> 'limit')::integer + 1;  -- one more tells whether there are more
  text_length integer := request -> 'text_length';
  as_of timestamptz := request ->> 'as_of';
  scope duebook.todo_scope := duebook.scope_for(filter, as_of);
  page duebook.todo_page;
  has_more boolean;
  todos json;
  parent_ids text[];
  commented_ids text[];
  has_blockers boolean;
  related json;
  progress json;
  comments json;
begin
  if request ->> 'sort' = 'plan' then
    page := duebook.page_by_plan(filter, scope, bookmark, size, as_of);
  elsif request ->> 'sort' = 'newest' then
    page := duebook.page_by_age(filter, scope, bookmark, size, as_of);
  elsif bookmark is null and filter ->> 'status' in ('open', 'current') then
    if filter - '{status,list,list_id}'::text[] = '{}' then
      page := duebook.first_page_by_due(scope, size);
    elsif scope.open_count > 1000 then  -- with fewer, looking at all is as quick
      page := duebook.first_page_by_ids(filter, scope, size, as_of);
    end if;
  end if;
  if page.total is null then
    page := duebook.page_by_due(filter, scope, bookmark, size, as_of);
  end if;

  has_more := cardinality(page.ids) = size;
  page.ids := page.ids[:size - 1];

  -- Writing JSON is paid for by the column, so a todo whose other columns are all blank leaves them out.
  -- `offset 0` has each looked up in its turn, which keeps their order.
  select json_agg(t.todo), array_agg(t.parent_id) filter (where t.parent_id is not null),
    array_agg(wanted) filter (where t.has_comments), bool_or(t.is_blocked)
  into todos, parent_ids, commented_ids, has_blockers
  from unnest(page.ids) wanted, lateral (
    select case when num_nonnulls(t.minutes, t.deadline, t.start, nullif(t.someday, false),
      t.floating_for, t.remind, nullif(t.remind_at, '{}'), t.remind_at_floating_for,
      nullif(t.remind_at_exact, '{}'), nullif(t.notify, '{}'), nullif(t.notify_everyone, false), t.snoozes,
      t.repeat, nullif(t.repeat_from_completion, false), t.series, t.if_missed,
      nullif(t.skip_dates, '{}'), nullif(t.excused, '{}'), nullif(t.streak, 0), t.next_id,
      t.parent_id, t.section, t.rank, nullif(t.blocked_by, '{}'),
      t.assignee_id, nullif(t.rotation, '{}'), t.claimed_by, t.claimed_until,
      t.began_by, t.completed_at, t.completed_by, nullif(t.cancelled, false),
      t.trashed_at, nullif(t.comment_count, 0), t.spent) = 0 then to_json(usual) else to_json(shown) end as todo,
      t.parent_id, t.comment_count > 0 as has_comments, t.blocked_by <> '{}' as is_blocked
    from duebook.todos t,
      lateral (select t.id, t.list_id, t.title, t.tags,
      t.priority, t.due_on, t.due_at, t.position,
      t.added_by, t.added_at, left(t.notes, text_length) as notes) usual,
      lateral (select t.id, t.list_id, t.title, t.tags,
      t.priority, t.minutes, t.due_on, t.due_at,
      t.deadline, t.start, t.someday, t.floating_for,
      t.remind, t.remind_at, t.remind_at_floating_for, t.remind_at_exact,
      t.notify, t.notify_everyone, t.snoozes, t.repeat,
      t.repeat_from_completion, t.series, t.if_missed, t.skip_dates,
      t.excused, t.streak, t.next_id, t.parent_id,
      t.section, t.position, t.rank, t.blocked_by,
      t.assignee_id, t.rotation, t.claimed_by, t.claimed_until,
      t.added_by, t.began_by, t.added_at, t.completed_at,
      t.completed_by, t.cancelled, t.trashed_at, t.comment_count,
      t.spent, left(t.notes, text_length) as notes) shown
    where t.id = wanted offset 0) t;

  if has_blockers or parent_ids is not null then
    parent_ids := duebook.with_parents(parent_ids);
    select json_agg(t) into related
    from (
      select id, list_id, title, parent_id, start, someday, blocked_by, completed_at, trashed_at from duebook.todos
      where id = any (parent_ids || array(select unnest(blocked_by) from duebook.todos where id = any (page.ids || parent_ids)))) t;
  end if;
  if request ? 'count_subtasks' then
    select json_object_agg(parent_id, array[done, subtasks]) into progress
    from (
      select parent_id, count(completed_at) as done, count(*) as subtasks from duebook.todos
      where parent_id = any (page.ids) and trashed_at is null group by parent_id) counted;
  end if;
  if commented_ids is not null then
    comments := duebook.comments_of(commented_ids, (request -> 'comments')::integer, text_length, (request ->> 'oldest_comments')::integer,
      case when request -> 'comments' = '1' then array(select jsonb_array_elements_text(filter -> 'patterns')) end);
  end if;

  return json_build_object(
    'total', page.total, 'has_more', has_more, 'places', page.places, 'sort', request -> 'sort', 'as_of', request -> 'as_of',
    'closed_until', coalesce((bookmark ->> 'closed_until')::timestamptz, page.last_completion, '1900-01-01Z'),
    'lists', scope.lists, 'todos', coalesce(todos, '[]'), 'related', coalesce(related, '[]'), 'progress', coalesce(progress, '{}'),
    'comments', coalesce(comments, '[]'),
    'personal', case when request ? 'personal' then duebook.read_personal_settings() end,
    'list_notes', case when request ? 'list_notes' then duebook.notes_of_lists(scope.list_ids) end);
end $$;

grant execute on function duebook.read_todos to authenticated;

-- schema/reading/read_unblocked.sql
-- The titles, by id, of the todos that closing these has made ready: those that waited for them, and their parents.
create or replace function duebook.read_unblocked(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  list_ids text[] := array(select jsonb_array_elements_text(request -> 'list_ids'));
  closed jsonb := request -> 'closed';
  candidates text[] := array(select jsonb_array_elements_text(request -> 'parent_ids')) || duebook.with_subtasks(array(
    select id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and blocked_by <> '{}' and closed ?| blocked_by));
begin
  if candidates = '{}' then
    return '{}';
  end if;
  candidates := (duebook.page_by_plan(
    jsonb_build_object('ready', true, 'ids', candidates),
    row(list_ids, 'infinity', 'infinity', null, duebook.read_my_lists('{}'))::duebook.todo_scope,
    null, (request -> 'limit')::integer, clock)).ids;
  return (
    select coalesce(json_object_agg(id, title order by array_position(candidates, id collate "default")), '{}')
    from duebook.todos where id = any (candidates));
end $$;

grant execute on function duebook.read_unblocked to authenticated;

-- schema/reading/scope_for.sql
-- The part of a filter that an index answers. db/filters.py builds `filter`.
create or replace function duebook.scope_for(filter jsonb, clock timestamptz) returns duebook.todo_scope
language plpgsql stable set search_path = '' set enable_bitmapscan = off as $$
declare
  scope duebook.todo_scope;
  status text := filter ->> 'status';
  wanted_key text := filter #>> '{list,key}';
  wanted_id text := filter ->> 'list_id';
  wanted_folder text;
  reaches_archive boolean := filter ? 'with_archived';
begin
  if filter ? 'folder' then
    wanted_folder := duebook.stored_key(filter -> 'folder', array(select folder_key from duebook.my_lists));
  end if;
  for attempt in 1..2 loop
    select json_agg(l), array_agg(l.id) filter (where chosen), sum(l.open) filter (where chosen)
    into scope.lists, scope.list_ids, scope.open_count
    from duebook.my_lists l, lateral (select case
      when wanted_id is not null then l.id = wanted_id
      when wanted_key is not null then l.name_key = wanted_key and (l.deleted_at is null or status = 'trashed')
      else reaches_archive or not l.archived or l.deleted_at is not null end
      and (wanted_folder is null or l.folder_key = wanted_folder) as chosen) choice;
    exit when scope.list_ids is not null or wanted_key is null;
    wanted_key := duebook.stored_key(filter -> 'list', array(select name_key from duebook.my_lists where deleted_at is null));
  end loop;

  scope.open_from := case status
    when 'open' then 'infinity'
    when 'current' then date_trunc('day', clock, current_setting('duebook.timezone'))
    when 'completed' then '0001-01-01'
    when 'all' then '0001-01-01'
    else '-infinity' end;
  scope.open_to := case status when 'trashed' then '-infinity' when 'completed' then '10000-01-01' else 'infinity' end;
  return scope;
end $$;

grant execute on function duebook.scope_for to authenticated;

-- schema/reading/set_feed.sql
-- Without a hash, it turns the feed off.
create or replace function duebook.set_feed(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.profiles set feed_hash = decode(request ->> 'secret_hash', 'hex') where user_id = duebook.me();
  return 'null';
end $$;

grant execute on function duebook.set_feed to authenticated;

-- schema/reading/stored_key.sql
-- Of the keys that are stored, the one that a name means: its own, or else the only one that differs just by decoration.
-- domain/names.py builds `wanted`.
create or replace function duebook.stored_key(wanted jsonb, stored text[]) returns text
language plpgsql immutable set search_path = '' as $$
begin
  if wanted ->> 'key' = any (stored) then
    return wanted ->> 'key';
  end if;
  return (
    select case when count(distinct key) = 1 then min(key) else wanted ->> 'key' end
    from unnest(stored) key where key ~ (wanted ->> 'pattern'));
end $$;

grant execute on function duebook.stored_key to authenticated;

-- schema/reading/stored_tag_keys.sql
-- What each of the wanted tags is stored as, among the todos in scope.
create or replace function duebook.stored_tag_keys(wanted jsonb, scope duebook.todo_scope) returns text[]
language plpgsql stable strict set search_path = '' as $$
begin
  return array(
    select case
      when exists (
        select from duebook.todos
        where list_id = any (scope.list_ids) and open_until between scope.open_from and scope.open_to
          and tag ->> 'key' = any (tag_keys))
      then tag ->> 'key'
      -- Read once, and only if a tag is not stored as it was typed.
      else duebook.stored_key(tag, array(
        select distinct unnest(tag_keys) from duebook.todos
        where list_id = any (scope.list_ids) and open_until between scope.open_from and scope.open_to)) end
    from jsonb_array_elements(wanted) tag);
end $$;

grant execute on function duebook.stored_tag_keys to authenticated;

-- schema/reading/unready_todos.sql
-- The todos that are not ready though open: not started, blocked or claimed, themselves or through a parent;
-- or with an open subtask.
create or replace function duebook.unready_todos(list_ids text[], today date, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return duebook.on_hold_todos(list_ids, today) || duebook.blocked_todos(list_ids) || duebook.with_subtasks(array(
    select id from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and claimed_until > clock)
  ) || array_remove(array(
    -- `or someday` rules out todos_by_parent, which has everybody's subtasks, and still fits todos_with_plans.
    select distinct parent_id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and (parent_id is not null or someday)), null);
end $$;

grant execute on function duebook.unready_todos to authenticated;

-- schema/reading/with_parents.sql
-- These todos and all above them.
create or replace function duebook.with_parents(ids text[]) returns text[] language plpgsql stable set search_path = '' as $$
declare
  level text[] := ids;
begin
  -- Subtasks nest five deep; the bound only makes sure that this ends.
  for depth in 1..20 loop
    exit when level = '{}';
    -- With `parent_id is not null`, a plan made while there were few subtasks would read everybody's.
    level := array_remove(array(select distinct parent_id from duebook.todos where id = any (level)), null);
    ids := ids || level;
  end loop;
  return ids;
end $$;

grant execute on function duebook.with_parents to authenticated;

-- schema/reading/with_subtasks.sql
-- These todos and all below them.
create or replace function duebook.with_subtasks(ids text[]) returns text[] language plpgsql stable set search_path = '' as $$
declare
  level text[] := ids;
begin
  -- Subtasks nest five deep; the bound only makes sure that this ends.
  for depth in 1..20 loop
    exit when level = '{}';
    level := array(select id from duebook.todos where parent_id = any (level));
    ids := ids || level;
  end loop;
  return ids;
end $$;

grant execute on function duebook.with_subtasks to authenticated;

-- schema/sessions/become_user.sql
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

-- schema/sessions/check_display_name.sql
-- Gives a display name its key, which names that look alike share, and refuses one that poses as Duebook's own words.
create or replace function duebook.check_display_name() returns trigger language plpgsql set search_path = '' as $$
declare
  name text := translate(
    lower(normalize(new.display_name, nfkd) collate "und-x-icu"),
    U&'авеіјкмнорсѕтухαβεζηικμνορτυχıi01\115F\1160', 'abeljkmhopcstyxabezhlkmnoptyxllol');
  letters text := regexp_replace(name collate "und-x-icu", '[^[:alnum:]]', '', 'g');
begin
  if letters ~ 'theuser|formermember|^(me|you|everyone)$' or new.display_name ~ '[(（]\s*\d+\s*[)）]\s*$' then
    raise 'reserved_name' using errcode = 'DB422';
  end if;
  new.name_key := letters;
  if new.name_key is distinct from old.name_key then
    new.named_at := clock_timestamp();
  end if;
  return new;
end $$;

-- schema/sessions/check_rights.sql
-- Requires the rights that the trigger names. What follows from an allowed change, as when deleting a list ends its
-- invitations, is written by another trigger, and passes.
create or replace function duebook.check_rights() returns trigger language plpgsql set search_path = '' as $$
begin
  if pg_trigger_depth() = 1 then
    perform duebook.require_right(wanted) from unnest(tg_argv) wanted;
  end if;
  return null;
end $$;

-- schema/sessions/create_personal_token.sql
-- False if the caller has the `most` already. Only a person's own session makes one: no assistant's, and no token.
create or replace function duebook.create_personal_token(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
begin
  if not duebook.is_browser_session(nullif(current_setting('duebook.credential', true), '')::uuid, me)
    or request ->> 'list_id' not in (select duebook.my_list_ids('viewer'))
  then
    raise insufficient_privilege;
  end if;
  if (select count(*) from duebook.personal_tokens where user_id = me) >= (request -> 'most')::integer then
    return 'false';
  end if;
  insert into duebook.personal_tokens (user_id, name, secret_hash, read_only, list_id, expires_at)
  values (
    me, request ->> 'name', decode(request ->> 'secret_hash', 'hex'), (request -> 'read_only')::boolean, request ->> 'list_id',
    now() + make_interval(days => (request ->> 'days')::integer));
  return 'true';
end $$;

grant execute on function duebook.create_personal_token to authenticated;

-- schema/sessions/find_personal_token.sql
-- The caller whom a live token stands for, or null.
create or replace function duebook.find_personal_token(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
begin
  return (
    select json_build_object(
      'user_id', t.user_id, 'token_id', t.id, 'email', coalesce(u.confirmed_email, ''), 'read_only', t.read_only, 'list_id', t.list_id)
    from duebook.personal_tokens stored, duebook.live_token(stored.id) t, duebook.active_user(t.user_id) u
    where stored.secret_hash = decode(request ->> 'secret_hash', 'hex'));
end $$;

grant execute on function duebook.find_personal_token to duebook_server;

-- schema/sessions/has_right.sql
-- What a personal token may lack. Every other credential has all three rights.
--   account: members, invitations, settings, devices and other credentials. No token has it.
--   all_lists: lists as such, and whatever is personal and spans them. A token for one list lacks it.
--   write: a read-only token lacks it.
create or replace function duebook.has_right(wanted text) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return case wanted
    when 'account' then (current_setting('duebook.token_access', true) <> '') is not true
    when 'all_lists' then (current_setting('duebook.token_list', true) <> '') is not true
    when 'write' then (current_setting('duebook.token_access', true) = 'read') is not true
    else false end;
end $$;

grant execute on function duebook.has_right to authenticated;

-- schema/sessions/knows_zone.sql
-- The server's zone rules may be newer than the database's.
create or replace function duebook.knows_zone(zone text) returns boolean language plpgsql stable strict set search_path = '' as $$
begin
  return now() at time zone zone is not null;
exception when invalid_parameter_value then
  return false;
end $$;

grant execute on function duebook.knows_zone to duebook_server, authenticated;

-- schema/sessions/link_holder.sql
-- As live_session, for a caller who has a reminder's link and no session. The link's occurrence must still be open,
-- and its user must be allowed to change it.
create or replace function duebook.link_holder(
  caller jsonb, out profile duebook.profiles, out assistant text, out email_confirmed boolean)
language plpgsql security definer set search_path = '' as $$
declare
  link duebook.reminder_links;
begin
  select * into link from duebook.live_reminder_link(caller ->> 'link_hash', (caller ->> 'now')::timestamptz);
  if not exists (
    select from duebook.member_todos t
    where t.id = link.todo_id and t.user_id = link.user_id and t.user_id = (caller ->> 'user_id')::uuid
      and t.can_edit and t.open_until = 'infinity' and (t.occurrence <> link.occurrence) is not true)
  then
    raise 'That link no longer works.' using errcode = 'DB401';
  end if;
  select * into profile from duebook.profiles where user_id = link.user_id;
  select confirmed_email is not null into email_confirmed from duebook.active_user(link.user_id);
end $$;

grant execute on function duebook.link_holder to duebook_server;

-- schema/sessions/live_token.sql
-- One row if the token works now. For functions that run with their owner's rights.
create or replace function duebook.live_token(token uuid) returns setof duebook.personal_tokens
language plpgsql stable rows 1 set search_path = '' as $$
begin
  return query select t.* from duebook.personal_tokens t, duebook.active_user(t.user_id)
  where t.id = token and duebook.token_state(t.expires_at, t.user_id, t.list_id) = 'live';
end $$;

-- schema/sessions/me.sql
-- The caller, or null. Claims read as '' once a transaction has ended.
create or replace function duebook.me() returns uuid language plpgsql stable set search_path = '' as $$
begin
  return nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub';
end $$;

grant execute on function duebook.me to authenticated;

-- schema/sessions/read_personal_tokens.sql
create or replace function duebook.read_personal_tokens(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(token order by created_at desc), '[]') from (
      select id, name, read_only, list_id, created_at, expires_at, last_used_at,
        duebook.token_state(expires_at, duebook.me(), list_id) as state
      from duebook.personal_tokens) token);
end $$;

grant execute on function duebook.read_personal_tokens to authenticated;

-- schema/sessions/require_right.sql
-- Refuses with the code of a message that names the limit.
create or replace function duebook.require_right(wanted text) returns void language plpgsql stable set search_path = '' as $$
begin
  if not duebook.has_right(wanted) then
    raise '%', case wanted when 'write' then 'token_read_only' when 'all_lists' then 'token_one_list' else 'token_not_allowed' end
      using errcode = 'DB422';
  end if;
end $$;

grant execute on function duebook.require_right to authenticated;

-- schema/sessions/revoke_personal_token.sql
create or replace function duebook.revoke_personal_token(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.personal_tokens where id = (request ->> 'id')::uuid;
  return 'null';
end $$;

grant execute on function duebook.revoke_personal_token to authenticated;

-- schema/sessions/run_as_user.sql
-- The one entrance. It becomes the user, runs each of `calls` (a function's name and its jsonb argument), and gives a
-- row of JSON for the profile and one for each call. So any request is one statement with one bound parameter, and
-- Postgres keeps the plans inside the functions behind any pooler.
create or replace function duebook.run_as_user(request jsonb) returns setof json
language plpgsql set search_path = '' as $$
declare
  result json := duebook.become_user(request);
  call jsonb;
begin
  return next result;
  for place in 0 .. jsonb_array_length(request -> 'calls') - 1 loop
    call := request -> 'calls' -> place;
    -- `execute` would do for all, but it parses and plans each time: a fifteenth of an add.
    case call ->> 0
      when 'read_todos' then result := duebook.read_todos(call -> 1);
      when 'load_draft' then result := duebook.load_draft(call -> 1);
      when 'begin_save' then result := duebook.begin_save(call -> 1);
      when 'insert_todos' then result := duebook.insert_todos(call -> 1);
      when 'finish_save' then result := duebook.finish_save(call -> 1);
      else execute format('select duebook.%I($1)', call ->> 0) into result using call -> 1;
    end case;
    return next result;
  end loop;
  -- The transaction may go on, with this user or another, and what comes next enters here too.
  perform set_config('role', 'none', true), set_config('request.jwt.claims', '', true);
end $$;

grant execute on function duebook.run_as_user to duebook_server;

-- schema/sessions/run_batch.sql
-- Runs several users' requests in turn. The answer is one text, as Postgres sends many rows in small pieces: chr(29)
-- parts the requests and chr(30) their results, and no JSON holds either. If one fails, none counts, and the answer is
-- "!" and the SQLSTATE. An error would put the statement, which holds users' text, into Postgres's log.
create or replace function duebook.run_batch(requests jsonb) returns text language plpgsql set search_path = '' as $$
declare
  answers text;
begin
  select string_agg((
    select string_agg(coalesce(result::text, 'null'), chr(30) order by call)
    from duebook.run_as_user(request) with ordinality results(result, call)), chr(29) order by item)
  into answers from jsonb_array_elements(requests) with ordinality items(request, item);
  set constraints all immediate;
  return answers;
exception when others or query_canceled then
  return '!' || sqlstate;
end $$;

grant execute on function duebook.run_batch to duebook_server;

-- schema/sessions/token_holder.sql
-- As live_session, for a caller who has a personal token. History names the token where it would name an assistant.
create or replace function duebook.token_holder(
  caller jsonb, out profile duebook.profiles, out assistant text, out email_confirmed boolean, out access text, out list_id text)
language plpgsql security definer set search_path = '' as $$
declare
  token duebook.personal_tokens;
begin
  select * into token from duebook.live_token((caller ->> 'token_id')::uuid) where user_id = (caller ->> 'user_id')::uuid;
  if not found then
    raise 'The token has ended.' using errcode = 'DB401';
  end if;
  if (token.last_used_at > now() - interval '5 minutes') is not true then  -- calls that arrive together do not wait
    update duebook.personal_tokens set last_used_at = now() where id = (
      select id from duebook.personal_tokens where id = token.id for no key update skip locked);
  end if;
  select * into profile from duebook.profiles where user_id = token.user_id;
  select confirmed_email is not null into email_confirmed from duebook.active_user(token.user_id);
  assistant := token.name;
  access := case when token.read_only then 'read' else 'write' end;
  list_id := token.list_id;
end $$;

grant execute on function duebook.token_holder to duebook_server;

-- schema/sessions/token_state.sql
-- Whether a token is live, and if not, why. One whose list was deleted works again when that is undone.
create or replace function duebook.token_state(expires_at timestamptz, holder uuid, list text) returns text
language plpgsql stable set search_path = '' as $$
begin
  if expires_at <= now() then
    return 'expired';
  elsif list is not null and not exists (
    select from duebook.members m join duebook.lists l on l.id = m.list_id
    where (m.user_id, m.list_id) = (holder, list) and l.deleted_at is null)
  then
    return 'list_gone';
  end if;
  return 'live';
end $$;

grant execute on function duebook.token_state to authenticated;

-- schema/sessions/writer_clock.sql
-- The server's clock, or the database's for a writer that is not the server.
create or replace function duebook.writer_clock() returns timestamptz language plpgsql stable set search_path = '' as $$
begin
  return coalesce(nullif(current_setting('duebook.now', true), '')::timestamptz, now());
end $$;

-- schema/upkeep/forget_user.sql
-- Runs however a user is deleted, from Supabase's dashboard too. It looks only at the lists that could name them.
create or replace function duebook.forget_user() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  gone uuid := old.user_id;
  owned text[] := array(select list_id from duebook.members where user_id = gone and role = 'owner');
  naming_lists text[] := array(
    select list_id from duebook.members where user_id = gone union select list_id from duebook.former_members where user_id = gone
    order by 1);
  handed_over text[];
  nobody text := '00000000-0000-0000-0000-000000000000';
begin
  perform pg_advisory_xact_lock(hashtextextended('duebook list ' || id, 0)) from unnest(naming_lists) id;

  with heirs as (
    update duebook.members heir set role = 'owner'
    from (
      select distinct on (m.list_id) m.list_id, m.user_id
      from duebook.members m join duebook.lists l on l.id = m.list_id
      where m.list_id = any (owned) and m.user_id <> gone and l.deleted_at is null
      order by m.list_id, m.role = 'viewer', m.joined_at) chosen
    where (heir.list_id, heir.user_id) = (chosen.list_id, chosen.user_id)
    returning heir.list_id
  )
  select coalesce(array_agg(list_id), '{}') into handed_over from heirs;
  delete from duebook.members where user_id = gone;
  -- A list's name is the one that its owner sees.
  update duebook.lists l set (name, name_key) =
    (select name, name_key from duebook.members where list_id = l.id and role = 'owner')
  where id = any (handed_over);

  delete from duebook.invitations where list_id = any (owned);
  delete from duebook.lists where id = any (owned) and id <> all (handed_over);
  delete from duebook.former_members where user_id = gone;

  delete from duebook.changes where list_id = any (naming_lists) and author_id = gone;
  update duebook.changes
  set before = replace(before::text, gone::text, nobody)::jsonb, after = replace(after::text, gone::text, nobody)::jsonb,
    outline = replace(outline::text, gone::text, nobody)::jsonb
  where list_id = any (naming_lists) and strpos(before::text || after::text, gone::text) > 0;
  update duebook.todos set claimed_by = null, claimed_user = null, claimed_until = null
  where list_id = any (naming_lists) and claimed_until is not null and claimed_user = gone;
  update duebook.todos set assignee_id = nullif(assignee_id, gone), added_by = nullif(added_by, gone),
    began_by = nullif(began_by, gone), floating_for = nullif(floating_for, gone),
    remind_at_floating_for = nullif(remind_at_floating_for, gone), rotation = array_replace(rotation, gone, nobody::uuid)
  where list_id = any (naming_lists) and gone = any (rotation || array[assignee_id, added_by, began_by, floating_for, remind_at_floating_for]);
  update duebook.todos set completed_by = nobody::uuid where list_id = any (naming_lists) and completed_by = gone;
  update duebook.todos set notify = array_remove(notify, gone), snoozes = nullif(snoozes - gone::text, '{}')
  where list_id = any (naming_lists) and (gone = any (notify) or snoozes ? gone::text);
  update duebook.todos set charged_to = null
  where list_id = any (array(select list_id from duebook.usage where user_id = gone)) and charged_to = gone;
  delete from duebook.usage where user_id = gone;
  return old;
end $$;

-- schema/upkeep/purge_expired.sql
-- Deletes one batch of what is past its 30 days, for all users. Returns whether there may be more.
create or replace function duebook.purge_expired(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
declare
  -- One wrong clock, the server's or the database's, must not delete anything early.
  clock timestamptz := least((request ->> 'now')::timestamptz, now());
  cutoff timestamptz := clock - interval '30 days';
  busy_list text;
begin
  -- One replica at a time is enough.
  if not pg_try_advisory_xact_lock(hashtextextended('duebook purge', 0)) then
    return 'false';
  end if;
  -- A list at a time and under its lock, as any writer. One that is busy waits for the next round.
  for busy_list in select distinct list_id from (
    select list_id from duebook.todos where trashed_at < cutoff limit 5000) expired
  loop
    if pg_try_advisory_xact_lock(hashtextextended('duebook list ' || busy_list, 0)) then
      delete from duebook.todos where id = any (array(
        select id from duebook.todos where list_id = busy_list and open_until = '-infinity' and trashed_at < cutoff limit 5000));
      return 'true';
    end if;
  end loop;
  -- `offset 0` keeps these one look-up in the index for each list, not a scan of all history.
  delete from duebook.changes where ctid = any (array(
    select old.ctid from duebook.lists l, lateral (
      select ctid from duebook.changes where list_id = l.id and made_at < cutoff offset 0) old limit 5000));
  if found then
    return 'true';
  end if;
  with forgotten as (
    delete from duebook.tombstones where ctid = any (array(select ctid from duebook.tombstones where left_at < cutoff limit 5000))
    returning list_id, revision
  )
  update duebook.lists l set forgotten_revision = greatest(l.forgotten_revision, latest.revision)
  from (select list_id, max(revision) as revision from forgotten group by 1) latest where l.id = latest.list_id;
  if found then
    return 'true';
  end if;
  delete from duebook.lists where deleted_at < cutoff;
  delete from duebook.invitations where expires_at < clock;
  delete from duebook.usage where bytes = 0;
  return 'false';
end $$;

grant execute on function duebook.purge_expired to duebook_server;

-- schema/upkeep/require_schema.sql
-- Fails unless the last migration applied is the server's last. The login role may not read the ledger itself.
create or replace function duebook.require_schema(wanted text) returns void
language plpgsql security definer set search_path = '' as $$
begin
  -- A migration starts by locking this table, so none can commit between this check and the statement's work.
  lock table duebook.profiles in access share mode;
  if wanted is distinct from (select max(version) from supabase_migrations.schema_migrations) then
    raise 'The schema is of another version.' using errcode = 'DB503';
  end if;
end $$;

grant execute on function duebook.require_schema to duebook_server;

-- schema/writing/add_usage.sql
-- Adds to what a user stores in a list, or with negative amounts takes off.
create or replace function duebook.add_usage(who uuid, list text, more_todos bigint, more_bytes bigint) returns void
language plpgsql set search_path = '' as $$
begin
  update duebook.usage set todos = todos + more_todos, bytes = bytes + more_bytes where user_id = who and list_id = list;
  if not found and who is not null then
    insert into duebook.usage as u values (who, list, more_todos, more_bytes)
    on conflict (user_id, list_id) do update set todos = u.todos + more_todos, bytes = u.bytes + more_bytes;
  end if;
end $$;

-- schema/writing/begin_save.sql
-- Saving, step one: takes the locks, makes sure that nothing was changed since the draft was loaded, and saves the
-- settings. db/saving.py builds the argument of each step.
create or replace function duebook.begin_save(plan jsonb) returns json language plpgsql set search_path = '' as $$
declare
  revisions jsonb := plan -> 'revisions';
  settings jsonb := plan -> 'settings';
  me uuid := duebook.me();
  locked text[];
  is_as_loaded boolean;
begin
  perform duebook.lock_lists(plan -> 'locks'),  -- triggers read the next two
    set_config('duebook.action', plan ->> 'action', true), set_config('duebook.from_app', (plan ? 'from_app')::text, true);
  select array_agg(id) filter (where plan #> '{locks,list_ids}' ? id),
    coalesce(jsonb_object_agg(id, revision) filter (where plan ? 'all_lists' or revisions ? id), '{}') = revisions
      and plan ->> 'timezone' is not distinct from (select timezone from duebook.profiles where user_id = me)
  into locked, is_as_loaded from duebook.lists;
  if not is_as_loaded then
    raise 'A list has changed meanwhile.' using errcode = 'DB409';
  end if;
  perform duebook.watch_lists(coalesce(locked, '{}'));

  if settings is not null then
    if settings ? 'timezone' and not coalesce(duebook.knows_zone(coalesce(settings ->> 'timezone', 'UTC')), false) then
      raise 'This server does not know that time zone yet. Choose a nearby city with the same clocks.' using errcode = 'DB422';
    end if;
    update duebook.profiles p set (display_name, timezone, digest, email_reminders) =
      (select display_name, timezone, digest, email_reminders from jsonb_populate_record(p, settings))
    where user_id = me;
  end if;
  return 'null';
end $$;

grant execute on function duebook.begin_save to authenticated;

-- schema/writing/charge_todo.sql
-- A todo counts against whoever last added, enlarged, moved or restored it. So nobody can fill another's account.
create or replace function duebook.charge_todo() returns trigger language plpgsql set search_path = '' as $$
begin
  -- `search` holds every text field, but folding can leave characters out.
  new.bytes := 250 + greatest(
    octet_length(new.search), octet_length(new.title) + octet_length(new.tags::text) + coalesce(octet_length(new.notes), 0));
  if tg_op = 'INSERT' or new.bytes > old.bytes or new.list_id <> old.list_id
    or (old.trashed_at is not null and new.trashed_at is null)
  then
    new.charged_to := coalesce(duebook.me(), new.charged_to, new.added_by, new.began_by);
  end if;
  return new;
end $$;

-- schema/writing/check_parent_list.sql
-- A subtask is in its parent's list. This runs at commit, as a change may move a family in several statements.
create or replace function duebook.check_parent_list() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  todo record;
begin
  select list_id, parent_id into todo from duebook.todos where id = new.id;
  if tg_op = 'UPDATE' then
    -- Trash that the mover could not see stays behind.
    update duebook.todos set parent_id = null where parent_id = new.id and list_id <> todo.list_id and (trashed_at is not null) is true;
  end if;
  if todo.list_id <> (select list_id from duebook.todos where id = todo.parent_id)
    or todo.list_id <> any (array(select list_id from duebook.todos where parent_id = new.id))
  then
    raise check_violation using message = 'A subtask must be in the list of its parent.';
  end if;
  return null;
end $$;

-- schema/writing/check_quota.sql
-- Refuses the change if it leaves the caller with more `todos` or `bytes` than the quota. A missing one is not checked.
-- What they stored in a list that they have left does not count, as they cannot delete it.
-- It has its owner's rights because the lists that a token cannot see count too.
create or replace function duebook.check_quota(quota jsonb) returns void language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  used record;
begin
  select sum(todos) as todos, sum(bytes) as bytes into used from duebook.usage where user_id = me;
  -- Only an account that seems full needs the slower sum.
  if used.todos > (quota -> 'todos')::bigint or used.bytes > (quota -> 'bytes')::bigint then
    select sum(todos) as todos, sum(bytes) as bytes into used from duebook.usage
    where user_id = me and (list_id = '' or list_id in (select list_id from duebook.members where user_id = me));
  end if;
  if used.todos > (quota -> 'todos')::bigint then
    raise 'todos' using errcode = 'DB507';
  elsif used.bytes > (quota -> 'bytes')::bigint then
    raise 'bytes' using errcode = 'DB507';
  end if;
end $$;

grant execute on function duebook.check_quota to authenticated;

-- schema/writing/complete_trash_copies.sql
-- Completes the copies that a move leaves in the trash. Each gets its original's comments, whoever wrote them, and
-- stays hidden from whoever could not see the original. `originals` has their ids by copy.
create or replace function duebook.complete_trash_copies(originals jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  joined jsonb := duebook.my_joining_positions();
begin
  with completed as (
    update duebook.todos copy
    set trashed_position = least(copy.trashed_position, case when original.trashed_at is not null then original.trashed_position end)
    from jsonb_each_text(originals) pair join duebook.todos original on original.id = pair.value
    where copy.id = pair.key and (copy.trashed_at is not null) is true and copy.comment_count = 0 and copy.list_id = original.list_id
      and copy.list_id in (select duebook.my_list_ids('editor'))
      and (original.trashed_at is null or original.trashed_position > coalesce((joined -> copy.list_id)::bigint, -1))
    returning copy.id, original.id as original_id)
  insert into duebook.comments
  select copied.* from completed join duebook.comments c on c.todo_id = completed.original_id and c.minutes is null,
    jsonb_populate_record(c, jsonb_build_object('id', gen_random_uuid(), 'todo_id', completed.id)) copied;
  return 'null';
end $$;

grant execute on function duebook.complete_trash_copies to authenticated;

-- schema/writing/count_comments.sql
create or replace function duebook.count_comments() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.todos t
  set changed_at = duebook.writer_clock(), (comment_count, spent) = (
    select count(*) - count(c.minutes), sum(c.minutes) from duebook.comments c where c.todo_id = t.id)
  where t.id = any (array(select distinct todo_id from comments));
  return null;
end $$;

-- schema/writing/count_todos.sql
-- Adds a statement's todos to their lists' counts and their users' usage, or with the argument -1 takes them off.
-- It also raises the lists' revisions.
create or replace function duebook.count_todos() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  sign integer := tg_argv[0];
  part record;
begin
  -- A loop, because a join's kept plan would be right for either one todo or a hundred thousand.
  for part in
    select list_id, charged_to, count(*) filter (where open_until = 'infinity') as open,
      count(*) filter (where isfinite(open_until) and not cancelled) as done,
      count(*) filter (where trashed_at is null) as todos, sum(bytes) as bytes
    from counted group by 1, 2 order by 1, 2
  loop
    update duebook.lists set open_count = open_count + sign * part.open, done_count = done_count + sign * part.done,
      revision = nextval('duebook.positions')
    where id = part.list_id;
    perform duebook.add_usage(part.charged_to, part.list_id, sign * part.todos, sign * part.bytes);
  end loop;
  return null;
end $$;

-- schema/writing/count_usage.sql
-- Adds a statement's changes or comments to their authors' usage, or with the argument -1 takes them off. A row counts
-- as 250 bytes besides its text.
create or replace function duebook.count_usage() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  sign integer := tg_argv[0];
begin
  if tg_table_name = 'changes' then
    perform duebook.add_usage(author_id, list_id, 0, sign * sum(250 + octet_length(before::text) + octet_length(after::text)))
    from counted group by author_id, list_id;
  else
    perform duebook.add_usage(author_id, '', 0, sign * sum(250 + octet_length(text))) from counted group by author_id;
  end if;
  return null;
end $$;

-- schema/writing/empty_trash.sql
-- Deletes a list's trash for good, and returns how many todos that was. Only the list's owner may.
create or replace function duebook.empty_trash(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  owned text[] := array(select duebook.my_list_ids('owner'));
  deleted jsonb;
  scrubbed text := 'changed todos, some of which are now deleted for good';
begin
  if list <> all (owned) then
    raise insufficient_privilege;
  end if;
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  with gone as (delete from duebook.todos where list_id = list and open_until = '-infinity' returning id)
  select jsonb_object_agg(id, true) into deleted from gone;

  -- History forgets them too, also in the owner's lists that they were in before. The rest of a change can still be
  -- undone, but its summary goes, as it quotes titles.
  update duebook.changes
  set before = duebook.entries_not_about(deleted, before), after = duebook.entries_not_about(deleted, after),
    summary = scrubbed, outline = null
  where list_id = any (owned)
    and exists (select from jsonb_each(before || after) where deleted ? key or deleted ? (value ->> 'todo_id'));
  delete from duebook.changes where list_id = any (owned) and summary = scrubbed and parts = 1 and before = '{}' and after = '{}';
  return (select to_json(count(*)) from jsonb_object_keys(deleted));
end $$;

grant execute on function duebook.empty_trash to authenticated;

-- schema/writing/family_ids.sql
-- These todos with all that changing them can reach: parents, subtasks, the occurrences that came next, and blockers.
-- With `linked_lists`, also every todo there that waits or is waited for, so that cycles and broken links can be seen.
create or replace function duebook.family_ids(ids text[], linked_lists text[]) returns text[]
language plpgsql stable set search_path = '' as $$
declare
  above text[] := duebook.with_parents(ids);
  -- A parent in the trash comes back with its other subtasks. `is true` rules out the index of everybody's trash.
  family text[] := above || duebook.with_subtasks(
    ids || array(select next_id from duebook.todos where id = any (above) and next_id is not null)
        || array(select id from duebook.todos where id = any (above) and (trashed_at is not null) is true));
  linked text[] := array(select unnest(blocked_by) from duebook.todos where id = any (family));
begin
  -- A next occurrence waits for its blockers' next occurrences. A subtask's may be under another parent by now.
  linked := linked || array(select next_id from duebook.todos where id = any (linked || family) and next_id is not null);
  if linked_lists is not null then
    linked := linked || array(
      select unnest(blocked_by || id) from duebook.todos where list_id = any (linked_lists) and blocked_by <> '{}');
  end if;
  return family || duebook.with_parents(linked);
end $$;

grant execute on function duebook.family_ids to authenticated;

-- schema/writing/find_similar.sql
-- For todos about to be added: the caller's open ones with the very same titles, among which a retry finds its first
-- try, and open todos of the named lists whose titles hold or lie in a new one. Only so many of those are looked at.
create or replace function duebook.find_similar(adding jsonb, list_ids text[], out same_ids text[], out similar_todos json)
language plpgsql stable set search_path = '' set enable_bitmapscan = off set enable_sort = off as $$
declare
  me uuid := duebook.me();
  titles text[];
  keys text[];
  since timestamptz;
begin
  select a.* into titles, keys, since from jsonb_to_record(adding) a (titles text[], keys text[], since timestamptz);
  select json_agg(json_build_array(id, list_id, title)), array_agg(id) filter (where is_retry)
  into similar_todos, same_ids
  from (
    -- While the table is small, reading all of todos_by_due looks as cheap, and that plan would be kept. With sorting
    -- switched off, only todos_by_title gives this order.
    (select id, list_id, title, added_at > since as is_retry from duebook.todos
      where title = any (titles) and added_by = me and open_until = 'infinity' order by title)
    union all
    select id, list_id, title, false from unnest(list_ids) list(wanted), lateral (
      select id, list_id, title, split_part(search, E'\n', 1) as key from duebook.todos
      where list_id = wanted and open_until = 'infinity' limit 300) some_open
    where case when cardinality(keys) = 1 then strpos(key, keys[1]) > 0 or strpos(keys[1], key) > 0
      else exists (select from unnest(keys) new_key where strpos(key, new_key) > 0 or strpos(new_key, key) > 0) end) found;
end $$;

grant execute on function duebook.find_similar to authenticated;

-- schema/writing/finish_save.sql
-- Saving, last step: removes what goes for good, checks the quota, and records the change.
create or replace function duebook.finish_save(plan jsonb) returns json language plpgsql set search_path = '' as $$
declare
  change jsonb := plan -> 'change';
  change_position bigint;
  removed bigint := 0;
  affected bigint;
begin
  if plan ? 'removed_comments' then
    delete from duebook.comments where id = any (array(select jsonb_array_elements_text(plan -> 'removed_comments')));
    get diagnostics removed = row_count;
  end if;
  if plan ? 'removed_todos' then
    delete from duebook.todos where id = any (array(select jsonb_array_elements_text(plan -> 'removed_todos')));
    get diagnostics affected = row_count;
    removed := removed + affected;
  end if;
  -- Row-level security skips rows in silence.
  if removed <> (plan -> 'removed')::bigint then
    raise insufficient_privilege;
  end if;

  if plan ? 'quota' then
    perform duebook.check_quota(plan -> 'quota');
  end if;
  if change is not null then
    change_position := nextval('duebook.positions');
    insert into duebook.changes (list_id, made_at, position, id, parts, author_id, action, undoes, reverts,
      fingerprint, subject_id, request_key, assistant, summary, outline, before, after)
    select part ->> 'list_id', (plan ->> 'made_at')::timestamptz, change_position, change ->> 'id',
      jsonb_array_length(plan -> 'parts'), duebook.me(), change ->> 'action', change ->> 'undoes', change ? 'reverts',
      change ->> 'fingerprint', change ->> 'subject_id', change ->> 'request_key',
      case when not change ? 'from_app' then nullif(current_setting('duebook.assistant'), '') end,
      part ->> 'summary', part -> 'outline', part -> 'before', part -> 'after'
    from jsonb_array_elements(plan -> 'parts') part;
  end if;
  if current_setting('duebook.watched', true) <> '' then
    perform duebook.record_events(plan -> 'parts');
  end if;
  return 'null';
end $$;

grant execute on function duebook.finish_save to authenticated;

-- schema/writing/insert_comments.sql
-- Saving, step four. A large change calls it several times.
create or replace function duebook.insert_comments(new_comments jsonb) returns json
language plpgsql set search_path = '' as $$
begin
  insert into duebook.comments (id, todo_id, author_id, text, search, made_at, imported, minutes, day)
  select id, todo_id, author_id, text, coalesce(search, ''), made_at, coalesce(imported, false), minutes, day
  from jsonb_populate_recordset(null::duebook.comments, new_comments);
  return 'null';
end $$;

grant execute on function duebook.insert_comments to authenticated;

-- schema/writing/insert_todos.sql
-- Saving, step two. A large change calls it several times.
create or replace function duebook.insert_todos(new_todos jsonb) returns json language plpgsql set search_path = '' as $$
begin
  insert into duebook.todos (id, position, list_id, title, notes, tags,
      priority, minutes, due_on, due_at,
      deadline, start, someday, due_shift,
      start_shift, floating_for, remind, remind_at,
      remind_at_floating_for, remind_at_exact, notify, notify_everyone,
      snoozes, repeat, repeat_from_completion, series,
      if_missed, skip_dates, excused, streak,
      next_id, next_digest, parent_id, section,
      rank, blocked_by, assignee_id, rotation,
      turn, claimed_by, claimed_user, claimed_until,
      lapsed_claim, added_by, began_by, added_at,
      source_id, completed_at, completed_by, cancelled,
      trashed_at, search, tag_keys, section_key)
  select id, coalesce(position, nextval('duebook.positions')), list_id, title, notes, coalesce(tags, '{}'),
      priority, minutes, due_on, due_at,
      deadline, start, coalesce(someday, false), coalesce(due_shift, 0),
      coalesce(start_shift, 0), floating_for, remind, coalesce(remind_at, '{}'),
      remind_at_floating_for, coalesce(remind_at_exact, '{}'), coalesce(notify, '{}'), coalesce(notify_everyone, false),
      snoozes, repeat, coalesce(repeat_from_completion, false), series,
      if_missed, coalesce(skip_dates, '{}'), coalesce(excused, '{}'), coalesce(streak, 0),
      next_id, next_digest, parent_id, section,
      rank, coalesce(blocked_by, '{}'), assignee_id, coalesce(rotation, '{}'),
      coalesce(turn, 0), claimed_by, claimed_user, claimed_until,
      lapsed_claim, added_by, began_by, added_at,
      source_id, completed_at, completed_by, coalesce(cancelled, false),
      trashed_at, search, coalesce(tag_keys, '{}'), section_key
  from jsonb_populate_recordset(null::duebook.todos, new_todos);
  return 'null';
end $$;

grant execute on function duebook.insert_todos to authenticated;

-- schema/writing/load_draft.sql
-- All that a change needs, as of one moment. It takes no lock: saving checks that the lists are still as loaded.
-- db/selection.py explains the request and the answer.
create or replace function duebook.load_draft(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  me uuid := duebook.me();
  named_keys jsonb := coalesce(request -> 'list_keys', '[]');
  ids text[] := '{}';
  list_ids text[];
  lists json;
  searches json;
  undo json;
  earlier json;
  similar_todos json;
  comments json;
  time_entries json;
  personal jsonb;
  todos json;
  partly_hidden text[];
  with_timers text[];
  step record;
  notes_bytes bigint;
  text_length integer := request -> 'whole_length';
begin
  select json_agg(l), array_agg(id) filter (where named_keys ?| array[id, name_key] and deleted_at is null)
  into lists, list_ids from duebook.my_lists l;
  if request ? 'list_keys' and coalesce(cardinality(list_ids), 0) < jsonb_array_length(named_keys) then
    -- A name that is not there as typed may be there decorated, which only the server can tell.
    list_ids := array(select id from duebook.my_lists where deleted_at is null
      and (named_keys ?| array[id, name_key] or name_key ~ (request ->> 'list_pattern')));
  end if;

  if request ? 'ids' then
    ids := array(select jsonb_array_elements_text(request -> 'ids'));
  end if;
  if request ? 'searches' then
    step := duebook.run_searches(request -> 'searches', (request ->> 'most_matches')::integer);
    if step.ids is null then
      return json_build_object('lists', lists, 'too_many', true);
    end if;
    ids := ids || step.ids;
    searches := step.results;
  end if;
  if request ? 'adding' then
    step := duebook.find_similar(request -> 'adding', list_ids);
    ids := ids || step.same_ids;
    similar_todos := step.similar_todos;
  end if;
  if request ? 'undo' then
    step := duebook.find_undo(request -> 'undo');
    ids := ids || step.todo_ids;
    undo := step.target;
  end if;
  if request ? 'request_key' then
    select to_json(c) into earlier from (
      select id, made_at, author_id, subject_id, true as is_replay from duebook.recent_changes
      where request_key = request ->> 'request_key' and author_id = me limit 1) c;
  end if;
  if earlier is null and request ? 'fingerprint' then
    select to_json(c) into earlier from (
      select id, made_at, author_id, subject_id from duebook.changes
      where made_at > (request ->> 'since')::timestamptz and fingerprint = request ->> 'fingerprint'
      order by author_id = me desc, position desc limit 1) c
    where not duebook.is_reverted(c.id);
  end if;
  ids := ids || array_remove(array[earlier ->> 'subject_id'], null);

  if request ? 'personal' then
    personal := duebook.read_personal_settings() -> 'settings';
    ids := ids || array_remove(array[personal #>> '{timer,todo_id}'], null)
      || array(select jsonb_array_elements_text(personal #> '{day order,todo_ids}'));
  elsif ids <> '{}' then  -- closing a todo stops its timer
    personal := jsonb_strip_nulls(jsonb_build_object('timer', duebook.personal_setting('timer')));
  end if;

  if ids <> '{}' or request ?| '{links,repeats}' then
    list_ids := list_ids || array(select distinct list_id from duebook.todos where id = any (ids));
    if request ? 'repeats' then
      ids := ids || array(
        select id from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and repeat is not null);
    end if;
    ids := duebook.family_ids(ids, case when request ? 'links' then list_ids end);
    -- Most changes never look at notes, so where there are many, only their beginnings come unless all is asked for.
    select sum(octet_length(notes)) into notes_bytes from duebook.todos where id = any (ids);
    if notes_bytes > 1000000 and not request ? 'whole_notes' then
      text_length := request -> 'cut_length';
    elsif notes_bytes > (request -> 'most_notes')::bigint and (notes_bytes > 4 * (request -> 'most_notes')::bigint
      or (select sum(length(notes)) from duebook.todos where id = any (ids)) > (request -> 'most_notes')::bigint)
    then
      return json_build_object('lists', lists, 'too_many_notes', true);
    end if;
    select json_agg(json_strip_nulls(to_json(t))), array_agg(t.id) filter (where t.comment_count > 0) as commented_ids,
      array_agg(t.id) filter (where t.spent is not null and t.completed_at is not null) as timed_ids,
      array_agg(t.id) filter (where t.trashed_at is not null) as trashed_ids, bool_or(t.next_id is not null) as has_next into step
    from (
      select id, list_id, title, tags,
      priority, minutes, due_on, due_at,
      deadline, start, someday, due_shift,
      start_shift, floating_for, remind, remind_at,
      remind_at_floating_for, remind_at_exact, notify, notify_everyone,
      snoozes, repeat, repeat_from_completion, series,
      if_missed, skip_dates, excused, streak,
      next_id, next_digest, parent_id, section,
      position, rank, blocked_by, assignee_id,
      rotation, turn, claimed_by, claimed_user,
      claimed_until, lapsed_claim, added_by, began_by,
      added_at, source_id, completed_at, completed_by,
      cancelled, trashed_at, comment_count, spent, left(notes, text_length) as notes from duebook.todos
      where id = any (ids) and (trashed_at is null or trashed_at > clock - interval '30 days')) t;
    todos := step.json_agg;
    if step.trashed_ids is not null then
      partly_hidden := duebook.partly_hidden_todos(step.trashed_ids);
    end if;
    if step.has_next then  -- taking a tick back must not remove an occurrence that is being timed
      with_timers := duebook.timed_todos(ids);
    end if;
    if step.timed_ids is not null then  -- a completion that is sent again must not log its time twice
      select json_agg(c) into time_entries from duebook.comments c
      where todo_id = any (step.timed_ids) and made_at > clock - interval '10 minutes' and minutes is not null and (author_id = me) is true;
    end if;
    if step.commented_ids is not null then
      comments := duebook.comments_of(step.commented_ids, 1, (request -> 'cut_length')::integer);
    end if;
  end if;

  return json_build_object(
    'lists', lists, 'list_ids', list_ids, 'todos', todos, 'comments', comments, 'searches', searches, 'similar', similar_todos,
    'undo', undo, 'earlier', earlier, 'notes_cut', text_length < (request -> 'whole_length')::integer,
    'list_notes', case when request ? 'list_notes' then duebook.notes_of_lists(list_ids) end,
    'time_entries', time_entries, 'personal', personal, 'with_timers', with_timers,
    'partly_hidden', partly_hidden, 'order', case when request ? 'order' then duebook.order_around(ids, list_ids) end);
end $$;

grant execute on function duebook.load_draft to authenticated;

-- schema/writing/lock_lists.sql
-- Holds these lists until the transaction ends. A change to a user's settings or to the names of their lists goes
-- `alone`: their other changes wait for it.
-- It gives up almost at once, and the server tries again without holding a connection meanwhile. So a long change
-- delays only those who need its lists, and a deadlock cannot last. A change that has loaded already wants them
-- `at_once`: whoever holds a list is about to outdate what it loaded.
create or replace function duebook.lock_lists(request jsonb) returns json
language plpgsql set search_path = '' set lock_timeout = '50ms' as $$
declare
  own_lock bigint := hashtextextended('duebook user ' || duebook.me()::text, 0);
begin
  if request ? 'at_once' then
    perform set_config('lock_timeout', '1ms', true);
  end if;
  if request ? 'alone' then
    perform pg_advisory_xact_lock(own_lock);
  else
    perform pg_advisory_xact_lock_shared(own_lock);
  end if;
  perform pg_advisory_xact_lock(hashtextextended('duebook list ' || id, 0)) from jsonb_array_elements_text(request -> 'list_ids') id;
  return 'null';
exception when lock_not_available then
  raise 'Another change holds a list.' using errcode = 'DB409';
end $$;

grant execute on function duebook.lock_lists to authenticated;

-- schema/writing/order_around.sql
-- For placing a todo after one of `ids`, or first: the ranks that follow theirs and the first of each list, and a
-- number beyond every rank so far.
create or replace function duebook.order_around(ids text[], list_ids text[]) returns json
language plpgsql stable set search_path = '' as $$
begin
  return json_build_object(
    'end', nextval('duebook.positions'),
    'ranks', array(
      select json_build_array(list_id, rank) from (
        select list_id, rank, lag(is_loaded, 1, true) over (partition by list_id order by rank) as is_neighbour
        from (
          select list_id, coalesce(rank, position) as rank, bool_or(loaded.id is not null) as is_loaded
          from duebook.todos t left join (select distinct unnest(ids) as id) loaded on loaded.id = t.id
          where list_id = any (list_ids) group by 1, 2) ranks) marked
      where is_neighbour));
end $$;

grant execute on function duebook.order_around to authenticated;

-- schema/writing/partly_hidden_todos.sql
-- Of these todos, those that went to the trash before one of their list's members joined.
create or replace function duebook.partly_hidden_todos(ids text[]) returns text[]
language plpgsql stable security definer set search_path = '' as $$
begin
  return array(
    select id from duebook.todos t
    -- `is true` leaves the ids as the only condition that an index can serve.
    where id = any (ids) and (trashed_at is not null and list_id in (select duebook.my_list_ids('viewer'))) is true and trashed_position <= (
      select max(joined_position) from (
        select joined_position from duebook.members where list_id = t.list_id
        union all
        select (membership ->> 'joined_position')::bigint from duebook.former_members where list_id = t.list_id) m));
end $$;

grant execute on function duebook.partly_hidden_todos to authenticated;

-- schema/writing/rename_section_in_filters.sql
-- Each member's saved filters follow a section to its new name. It tells the caller nothing of them.
create or replace function duebook.rename_section_in_filters(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
begin
  update duebook.personal_settings set value = jsonb_set(value, '{where,section}', request -> 'new')
  where list_id = any (array(
      select theirs.list_id from duebook.members m join duebook.members theirs using (user_id) where m.list_id = list))
    and value #>> '{where,list,id}' = list and value #> '{where,section}' = request -> 'old'
    and list in (select duebook.my_list_ids('editor'))
    and (select request ->> 'new' = any (sections) and request ->> 'old' <> all (sections) from duebook.lists where id = list);
  return 'null';
end $$;

grant execute on function duebook.rename_section_in_filters to authenticated;

-- schema/writing/run_searches.sql
-- The ids that each of a change's searches finds, best first, and how many more have its words only inside longer ones.
-- `ids` is all of them, or null once one search finds more than its `most`, or all more than `most_matches`.
create or replace function duebook.run_searches(searches jsonb, most_matches integer, out ids text[], out results json)
language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  search jsonb;
  scope duebook.todo_scope;
  found_ids text[];
  part_words bigint;
  each_result json[] := '{}';
begin
  ids := '{}';
  for search in select jsonb_array_elements(searches) loop
    scope := duebook.scope_for(search -> 'filter', clock);
    if search ? 'in_plan_order' then
      found_ids := (duebook.page_by_plan(search -> 'filter', scope, null, (search -> 'limit')::integer, clock)).ids;
      part_words := 0;
    else
      with matches as materialized (select * from duebook.matching_todos(search -> 'filter', scope, clock))
      select count(*) filter (where not whole), array(
        select id from matches where whole
        order by open_until = 'infinity' desc, equal desc, position desc limit (search -> 'limit')::integer)
      into part_words, found_ids from matches;
    end if;
    ids := ids || found_ids;
    if cardinality(found_ids) > (search -> 'most')::integer or cardinality(ids) > most_matches then
      ids := null;
      return;
    end if;
    each_result := each_result || json_build_object('ids', found_ids, 'part_words', part_words);
  end loop;
  results := to_json(each_result);
end $$;

grant execute on function duebook.run_searches to authenticated;

-- schema/writing/save_import_matches.sql
-- Takes rows' source ids by the ids of their todos. A todo is known by the last ten rows that matched it.
create or replace function duebook.save_import_matches(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  insert into duebook.import_matches as known (user_id, todo_id, source_ids)
  select duebook.me(), t.id, array[matched.value] from jsonb_each_text(request) matched join duebook.todos t on t.id = matched.key
  order by t.id
  on conflict (user_id, todo_id) do update set source_ids = (excluded.source_ids || known.source_ids)[1:10];
  return 'null';
end $$;

grant execute on function duebook.save_import_matches to authenticated;

-- schema/writing/save_lists.sql
-- Saving, for lists: makes the `new` ones, and writes the changed columns of `patches` and of the caller's `preferences`.
create or replace function duebook.save_lists(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  written bigint;
begin
  perform duebook.create_lists(request -> 'new');
  update duebook.lists l set (name, name_key, archived, deleted_at, sections, notes, start, someday) =
    (select name, name_key, archived, deleted_at, sections, notes, start, someday from jsonb_populate_record(l, patch))
  from jsonb_array_elements(request -> 'patches') patch where l.id = patch ->> 'id';
  get diagnostics written = row_count;
  -- Row-level security skips rows in silence.
  if written <> jsonb_array_length(request -> 'patches') then
    raise insufficient_privilege;
  end if;
  update duebook.members m set (muted, folder, folder_key) = (select muted, folder, folder_key from jsonb_populate_record(m, patch))
  from jsonb_array_elements(request -> 'preferences') patch where (m.user_id, m.list_id) = (duebook.me(), patch ->> 'id');
  if exists (
    select from duebook.my_lists where deleted_at is null and request -> 'new_names' ? name_key
    group by name_key having count(*) > 1)
  then
    raise 'A list of that name was made meanwhile.' using errcode = 'DB409';
  end if;
  return 'null';
end $$;

grant execute on function duebook.save_lists to authenticated;

-- schema/writing/save_personal_settings.sql
-- Saving, for the caller's own settings: `values` has the changed ones by key, and null for those that go.
create or replace function duebook.save_personal_settings(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.personal_settings where list_id = request ->> 'list_id' and request -> 'values' -> key = 'null';
  insert into duebook.personal_settings
  select request ->> 'list_id', key, value from jsonb_each(request -> 'values') where value <> 'null'
  on conflict (list_id, key) do update set value = excluded.value;
  return 'null';
end $$;

grant execute on function duebook.save_personal_settings to authenticated;

-- schema/writing/set_trashed_position.sql
-- What an undo puts back in the trash is hidden from the same members as before, unless that would be its author.
create or replace function duebook.set_trashed_position() returns trigger language plpgsql set search_path = '' as $$
begin
  if old.trashed_at is not null or (current_setting('duebook.action', true) = 'undo'
    and old.trashed_position > coalesce((duebook.my_joining_positions() -> new.list_id)::bigint, -1))
  then
    new.trashed_position := old.trashed_position;
  else
    new.trashed_position := nextval('duebook.positions');
  end if;
  return new;
end $$;

-- schema/writing/set_viewer_reminders.sql
-- All that a viewer may change of a todo: their own snooze, and taking themselves out of `notify`.
create or replace function duebook.set_viewer_reminders(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  list_ids text[] := array(select id from duebook.my_list_ids('viewer') id where request -> 'list_ids' ? id order by 1);
begin
  perform duebook.require_right('write');
  perform duebook.lock_lists(jsonb_build_object('list_ids', list_ids));
  update duebook.todos t
  set snoozes = nullif(jsonb_strip_nulls(coalesce(t.snoozes, '{}') || jsonb_build_object(me, own.snooze)), '{}'),
    notify_everyone = t.notify_everyone and not own.leaves,
    notify = case when not own.leaves then t.notify
      when t.notify_everyone then array(
        select user_id from duebook.members where list_id = t.list_id and user_id <> me order by joined_at)
      else array_remove(t.notify, me) end
  from jsonb_to_recordset(request -> 'todos') own (id text, snooze timestamptz, leaves boolean)
  where t.id = own.id and t.list_id = any (list_ids);
  return 'null';
end $$;

grant execute on function duebook.set_viewer_reminders to authenticated;

-- schema/writing/timed_todos.sql
-- Those of these todos on which a timer runs that the caller cannot read. It does not say whose, or since when.
create or replace function duebook.timed_todos(ids text[]) returns text[]
language plpgsql stable security definer set search_path = '' as $$
declare
  list_ids text[] := array(
    select distinct list_id from duebook.todos where id = any (ids) and list_id in (select duebook.my_list_ids('editor')));
begin
  return array(
    select t.id from duebook.personal_settings s,
      lateral (select id, list_id from duebook.todos where id = s.value ->> 'todo_id' offset 0) t
    where s.key = 'timer' and s.list_id = any (array(
        select theirs.list_id from duebook.members m join duebook.members theirs using (user_id)
        where m.list_id = any (list_ids) and m.role <> 'viewer' and (user_id <> duebook.me() or not duebook.has_right('all_lists'))))
      and t.id = any (ids) and t.list_id = any (list_ids));
end $$;

grant execute on function duebook.timed_todos to authenticated;

-- schema/writing/update_todo_rows.sql
-- Saving, step three: `patches` holds the changed columns by id. A large change calls it several times.
create or replace function duebook.update_todo_rows(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  patches jsonb := request -> 'patches';
  ids text[] := array(select jsonb_object_keys(patches));
  changed timestamptz := request ->> 'changed_at';
  written bigint;
begin
  -- Column by column, not through a whole row: so long notes that stay the same are not stored again.
  -- `offset 0` looks each patch up once, not once a column.
  update duebook.todos t set changed_at = coalesce(changed, t.changed_at), (list_id, title, notes, tags,
      priority, minutes, due_on, due_at,
      deadline, start, someday, due_shift,
      start_shift, floating_for, remind, remind_at,
      remind_at_floating_for, remind_at_exact, notify, notify_everyone,
      snoozes, repeat, repeat_from_completion, series,
      if_missed, skip_dates, excused, streak,
      next_id, next_digest, parent_id, section,
      rank, blocked_by, assignee_id, rotation,
      turn, claimed_by, claimed_user, claimed_until,
      lapsed_claim, added_by, began_by, added_at,
      source_id, completed_at, completed_by, cancelled,
      trashed_at, search, tag_keys, section_key) = (
    select case when patch ? 'list_id' then new.list_id else t.list_id end, case when patch ? 'title' then new.title else t.title end, case when patch ? 'notes' then new.notes else t.notes end, case when patch ? 'tags' then new.tags else t.tags end,
      case when patch ? 'priority' then new.priority else t.priority end, case when patch ? 'minutes' then new.minutes else t.minutes end, case when patch ? 'due_on' then new.due_on else t.due_on end, case when patch ? 'due_at' then new.due_at else t.due_at end,
      case when patch ? 'deadline' then new.deadline else t.deadline end, case when patch ? 'start' then new.start else t.start end, case when patch ? 'someday' then new.someday else t.someday end, case when patch ? 'due_shift' then new.due_shift else t.due_shift end,
      case when patch ? 'start_shift' then new.start_shift else t.start_shift end, case when patch ? 'floating_for' then new.floating_for else t.floating_for end, case when patch ? 'remind' then new.remind else t.remind end, case when patch ? 'remind_at' then new.remind_at else t.remind_at end,
      case when patch ? 'remind_at_floating_for' then new.remind_at_floating_for else t.remind_at_floating_for end, case when patch ? 'remind_at_exact' then new.remind_at_exact else t.remind_at_exact end, case when patch ? 'notify' then new.notify else t.notify end, case when patch ? 'notify_everyone' then new.notify_everyone else t.notify_everyone end,
      case when patch ? 'snoozes' then new.snoozes else t.snoozes end, case when patch ? 'repeat' then new.repeat else t.repeat end, case when patch ? 'repeat_from_completion' then new.repeat_from_completion else t.repeat_from_completion end, case when patch ? 'series' then new.series else t.series end,
      case when patch ? 'if_missed' then new.if_missed else t.if_missed end, case when patch ? 'skip_dates' then new.skip_dates else t.skip_dates end, case when patch ? 'excused' then new.excused else t.excused end, case when patch ? 'streak' then new.streak else t.streak end,
      case when patch ? 'next_id' then new.next_id else t.next_id end, case when patch ? 'next_digest' then new.next_digest else t.next_digest end, case when patch ? 'parent_id' then new.parent_id else t.parent_id end, case when patch ? 'section' then new.section else t.section end,
      case when patch ? 'rank' then new.rank else t.rank end, case when patch ? 'blocked_by' then new.blocked_by else t.blocked_by end, case when patch ? 'assignee_id' then new.assignee_id else t.assignee_id end, case when patch ? 'rotation' then new.rotation else t.rotation end,
      case when patch ? 'turn' then new.turn else t.turn end, case when patch ? 'claimed_by' then new.claimed_by else t.claimed_by end, case when patch ? 'claimed_user' then new.claimed_user else t.claimed_user end, case when patch ? 'claimed_until' then new.claimed_until else t.claimed_until end,
      case when patch ? 'lapsed_claim' then new.lapsed_claim else t.lapsed_claim end, case when patch ? 'added_by' then new.added_by else t.added_by end, case when patch ? 'began_by' then new.began_by else t.began_by end, case when patch ? 'added_at' then new.added_at else t.added_at end,
      case when patch ? 'source_id' then new.source_id else t.source_id end, case when patch ? 'completed_at' then new.completed_at else t.completed_at end, case when patch ? 'completed_by' then new.completed_by else t.completed_by end, case when patch ? 'cancelled' then new.cancelled else t.cancelled end,
      case when patch ? 'trashed_at' then new.trashed_at else t.trashed_at end, case when patch ? 'search' then new.search else t.search end, case when patch ? 'tag_keys' then new.tag_keys else t.tag_keys end, case when patch ? 'section_key' then new.section_key else t.section_key end
    from (select patches -> t.id as patch offset 0) p, jsonb_populate_record(null::duebook.todos, patch) new)
  where t.id = any (ids);
  get diagnostics written = row_count;
  -- Row-level security skips rows in silence.
  if written <> cardinality(ids) then
    raise insufficient_privilege;
  end if;
  return 'null';
end $$;

grant execute on function duebook.update_todo_rows to authenticated;

-- end of schema/functions

-- Every call starts at this table, so none now holds one view while it waits for another.
do $$ begin lock table duebook.profiles; end $$;

-- schema/caldav/caldav_todos.sql
-- Each todo under the names that CalDAV clients know it by.
create or replace view duebook.caldav_todos with (security_invoker) as
select t.id, t.list_id, t.revision, coalesce(r.uid, t.id) as uid, coalesce(r.name, t.id || '.ics') as name, r.awaited_parent,
  t.trashed_at is not null or coalesce(r.cleared_completion = t.completed_at, false) as is_gone
from duebook.todos t left join lateral (select * from duebook.caldav_resources where todo_id = t.id offset 0) r on true;

grant select on duebook.caldav_todos to authenticated;

-- schema/deliveries/member_todos.sql
-- Each todo that a message may mention, once for each member of its list. No role is granted it.
create or replace view duebook.member_todos with (security_invoker = true) as
select m.user_id, m.role <> 'viewer' as can_edit, m.list_name, m.muted,
  t.id, t.list_id, t.title, t.due_on, t.due_at, t.deadline, t.assignee_id, t.cancelled, t.blocked_by,
  greatest(t.open_until, '-infinity') as open_until,  -- so that asking for an open todo cannot lead to an index of everybody's
  duebook.occurrence_of(t.series) as occurrence, (t.snoozes ->> m.user_id::text)::timestamptz as snoozed_until,
  duebook.reminder_times(t.due_at, t.remind, t.remind_at) as moments, t.remind_at,
  -- The one rule for who is reminded. `recipients_of` in domain/reminders.py is its twin.
  t.notify_everyone or m.user_id = any (t.notify) or coalesce(m.user_id = coalesce(
    (select user_id from duebook.members where (user_id, list_id) = (t.assignee_id, t.list_id)),
    (select user_id from duebook.members where (user_id, list_id) = (coalesce(t.added_by, t.began_by), t.list_id))
  ), m.role = 'owner') as is_recipient
from duebook.todos t, lateral (
  -- `offset 0` makes the planner start from the todo, and never search a member's lists for it.
  select m.user_id, m.role, m.muted, case when not l.inbox then m.name end as list_name
  from duebook.members m join duebook.lists l on l.id = t.list_id
  where m.list_id = t.list_id and not l.archived and l.deleted_at is null offset 0) m
where t.trashed_at is null;

-- schema/history/recent_changes.sql
-- Purging runs hourly, so reads hide what has expired since.
create or replace view duebook.recent_changes with (security_invoker) as
select * from duebook.changes where made_at > current_setting('duebook.now')::timestamptz - interval '30 days';

grant select on duebook.recent_changes to authenticated;

-- schema/lists/my_lists.sql
-- The caller's lists, each under the name that they know it by. A token for one list learns of no folder.
create or replace view duebook.my_lists with (security_invoker) as
select l.id, m.name, m.name_key, m.role, l.inbox, l.archived, l.shared, l.deleted_at, l.sections, l.start, l.someday,
  m.muted, case when m.folder is not null and duebook.has_right('all_lists') then m.folder end as folder,
  case when m.folder is not null and duebook.has_right('all_lists') then m.folder_key end as folder_key,
  coalesce(people.members, '[]') as members, coalesce(people.former_members, '{}') as former_members,
  l.open_count as open, l.done_count as done, l.revision
from duebook.members m join duebook.lists l on l.id = m.list_id
  left join lateral (select * from duebook.list_members(l.id) where l.shared offset 0) people on true
where m.user_id = (select duebook.me());

grant select on duebook.my_lists to authenticated;

-- schema/reading/time_entries.sql
-- The time logged on todos outside the trash. `offset 0` starts from the few todos that have any, which an index knows.
create or replace view duebook.time_entries with (security_invoker) as
select t.list_id, t.title, t.section, t.tags, c.author_id, c.day, c.minutes, c.text, c.position
from duebook.todos t, lateral (select * from duebook.comments where todo_id = t.id and minutes is not null offset 0) c
where t.spent is not null and t.open_until > '-infinity';

grant select on duebook.time_entries to authenticated;

-- end of schema/

reset check_function_bodies;
revoke execute on all routines in schema duebook from public;
