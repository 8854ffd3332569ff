-- Generated from schema/ by scripts/generate_migration.py.

-- So that a function may name one that is made further down.
set check_function_bodies = off;

-- schema/functions/access_token_hook.sql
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

-- schema/functions/add_directly.sql
-- The commonest change in one round trip: saves a plan for one new todo that was made without loading anything.
-- Returns its list, or null, with nothing saved, if there is more to think about.
create or replace function duebook.add_directly(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  list duebook.my_lists;
  list_key text := request ->> 'list_key';
  new_title text := request #>> '{plan,new_todos,0,title}';
  since timestamptz := request ->> 'since';
  me uuid := duebook.me();
  ignored json;
begin
  for attempt in 1..2 loop
    select * into list from duebook.my_lists
    where name_key = list_key and deleted_at is null and not archived and role <> 'viewer'
      and not exists (
        select from duebook.todos
        where title = new_title and added_by = me and open_until = 'infinity' and added_at > since);
    if not found then
      return 'null';
    end if;
    exit when not list.shared or attempt = 2;
    -- Its owner may have changed it while we waited, so look again.
    perform duebook.lock_shared_lists(jsonb_build_array(list_key));
  end loop;
  ignored := duebook.save_change(request -> 'plan', list.id);
  return to_json(list);
end $$;

grant execute on function duebook.add_directly to authenticated;

-- schema/functions/check_room.sql
-- Counting on every add would cost more than the add. Counting about once in 256 added todos notices
-- a user who comes within 10,000 of the limit (a miss has odds of e^-39), and from there every add counts.
create or replace function duebook.check_room(growth integer, most integer) returns void language plpgsql set search_path = '' as $$
declare
  me uuid := duebook.me();
  total bigint := growth + (
    select count(*) from duebook.todos
    where list_id = any (array(select list_id from duebook.members)) and open_until > '-infinity' and coalesce(added_by, me) = me);
begin
  if total > most then
    raise 'An account holds at most % todos. Delete some first.', to_char(most, 'FM999,999,999') using errcode = 'DB422';
  end if;
  update duebook.profiles set near_todo_limit = not near_todo_limit where near_todo_limit <> (total > most - 10000);
end $$;

grant execute on function duebook.check_room to authenticated;

-- schema/functions/create_lists.sql
create or replace function duebook.create_lists(new_lists jsonb) returns void
language plpgsql security definer set search_path = '' as $$
begin
  with created as (
    insert into duebook.lists (id, name, name_key, archived, deleted_at)
    select id, name, name_key, archived, deleted_at from jsonb_populate_recordset(null::duebook.lists, new_lists) returning *
  )
  insert into duebook.members (user_id, list_id, role, name, name_key)
  select duebook.me(), id, 'owner', name, name_key from created;
end $$;

grant execute on function duebook.create_lists to authenticated;

-- schema/functions/day.sql
-- A day is sent as a date, or as a number of days from the user's today.
create or replace function duebook.day(spec jsonb, today date) returns date language plpgsql immutable set search_path = '' as $$
begin
  return case when jsonb_typeof(spec) = 'number' then today + spec::integer else (spec #>> '{}')::date end;
end $$;

grant execute on function duebook.day to authenticated;

-- schema/functions/delete_account.sql
-- Deleting the Auth user ends their sessions and grants, and takes their profile along.
create or replace function duebook.delete_account(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  delete from auth.users where id = duebook.me();
  return 'null';
end $$;

grant execute on function duebook.delete_account to authenticated;

-- schema/functions/distinct_name.sql
-- The list's name, numbered if the member has another list of that name.
create or replace function duebook.distinct_name(member uuid, list duebook.lists, out name text, out name_key text)
language plpgsql set search_path = '' as $$
declare
  taken text[] := array(
    select m.name_key from duebook.members m join duebook.lists l on l.id = m.list_id
    where m.user_id = member and l.id <> list.id and l.deleted_at is null);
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

-- schema/functions/enter.sql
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

-- schema/functions/export_account.sql
-- The lists and the todos that the caller can see, the trash included, as of one moment.
create or replace function duebook.export_account(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return json_build_array((
    select json_agg(l order by not l.inbox, l.name_key) from duebook.my_lists l
  ), (
    select coalesce(json_agg(json_strip_nulls(to_json(t))), '[]') from (
      select id, list_id, title, due_on, due_at, deadline, start, priority, tags, notes, repeat, series, remind, minutes,
        parent_id, assignee_id, completed_at, trashed_at, floating_for, next_id, added_at,
        -- Left out when empty, which halves what is sent.
        nullif(repeat_from_completion, false) as repeat_from_completion,
        nullif(due_shift, 0) as due_shift, nullif(start_shift, 0) as start_shift
      from duebook.todos
      where list_id = any (array(select list_id from duebook.members))
        and (trashed_at is null or trashed_at > current_setting('duebook.now')::timestamptz - interval '30 days')
      order by position) t));
end $$;

grant execute on function duebook.export_account to authenticated;

-- schema/functions/families.sql
-- Whole todos with all that changing them can reach: their parents, the occurrences that came next, and subtasks.
create or replace function duebook.families(ids text[]) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    with recursive upwards(id, parent_id, next_id, descend) as (
      select t.id, t.parent_id, t.next_id, true from unnest(ids) named(id), lateral (
        select * from duebook.todos where id = named.id offset 0) t
      union
      select t.id, t.parent_id, t.next_id, false from upwards u, lateral (
        select * from duebook.todos where id = u.parent_id offset 0) t
      where u.parent_id is not null
    ), downwards(id) as (
      (select id from upwards where descend union select next_id from upwards where next_id is not null)
      union
      select t.id from downwards d, lateral (select id from duebook.todos where parent_id = d.id offset 0) t
    )
    select coalesce(json_agg(t), '[]')
    from (select id from upwards union select id from downwards) family, lateral (
      select id, list_id, position, title, due_on, due_at, deadline, start, priority, tags, notes,
        repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
        due_shift, start_shift, floating_for, next_id, next_digest, added_by, added_at
      from duebook.todos
      where id = family.id
        and (trashed_at is null or trashed_at > current_setting('duebook.now')::timestamptz - interval '30 days')
      offset 0) t);
end $$;

grant execute on function duebook.families to authenticated;

-- schema/functions/forget_sign_ins.sql
-- What Auth keeps of a deleted user: its audit log, with their address, and sign-ins that they never finished.
create or replace function duebook.forget_sign_ins() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  entries uuid[];
begin
  with noted as (delete from duebook.audit_entries where user_id = old.id::text returning entry_id)
  select array_agg(entry_id) into entries from noted;
  if entries is not null then
    delete from auth.audit_log_entries where id = any (entries);
  end if;
  delete from auth.flow_state where user_id = old.id;
  return null;
end $$;

-- schema/functions/forget_user.sql
-- Runs however a user is deleted, from Supabase's dashboard too.
create or replace function duebook.forget_user() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  owned text[] := array(select list_id from duebook.members where user_id = old.user_id and role = 'owner');
  handed_over text[];
  mention text := to_json(old.user_id);
begin
  with heirs as (
    update duebook.members heir set role = 'owner'
    from (
      select distinct on (m.list_id) m.list_id, m.user_id
      from duebook.members m join duebook.lists l on l.id = m.list_id
      where m.list_id = any (owned) and m.user_id <> old.user_id and l.deleted_at is null
      order by m.list_id, m.role = 'viewer', m.joined_at) chosen
    where (heir.list_id, heir.user_id) = (chosen.list_id, chosen.user_id)
    returning heir.*
  ), renamed as (
    -- A list's name is the one that its owner sees.
    update duebook.lists l set name = heirs.name, name_key = heirs.name_key from heirs where l.id = heirs.list_id
  )
  select coalesce(array_agg(list_id), '{}') into handed_over from heirs;

  delete from duebook.invitations where list_id = any (owned);
  delete from duebook.lists where id = any (owned) and id <> all (handed_over);

  -- Lists that the user left earlier hold traces too, so every shared list is looked at.
  delete from duebook.changes c using duebook.lists l where l.shared and c.list_id = l.id and c.author_id = old.user_id;
  update duebook.changes c
  set before = replace(before::text, mention, 'null')::jsonb, after = replace(after::text, mention, 'null')::jsonb
  from duebook.lists l where l.shared and c.list_id = l.id and strpos(before::text || after::text, mention) > 0;
  -- A fellow member may have moved the user's todo to any list.
  update duebook.todos set assignee_id = nullif(assignee_id, old.user_id), added_by = nullif(added_by, old.user_id),
    floating_for = nullif(floating_for, old.user_id)
  where old.user_id in (assignee_id, added_by, floating_for);
  return old;
end $$;

-- schema/functions/invite.sql
create or replace function duebook.invite(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
begin
  update duebook.lists l set shared = true
  from duebook.members m
  where l.id = request ->> 'list_id' and not l.inbox and l.deleted_at is null
    and m.list_id = l.id and m.user_id = duebook.me() and m.role = 'owner';
  if not found then
    raise insufficient_privilege;
  end if;
  insert into duebook.invitations (secret_hash, list_id, role, expires_at)
  values (decode(request ->> 'secret_hash', 'hex'), request ->> 'list_id', request ->> 'role',
    current_setting('duebook.now')::timestamptz + interval '7 days');
  return 'null';
end $$;

grant execute on function duebook.invite to authenticated;

-- schema/functions/is_reverted.sql
create or replace function duebook.is_reverted(change text) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return coalesce((select reverts from duebook.changes where undoes = change order by position desc limit 1), false);
end $$;

grant execute on function duebook.is_reverted to authenticated;

-- schema/functions/list_members.sql
-- Who else is in one of my lists. Their profiles and memberships are otherwise hidden.
create or replace function duebook.list_members(list text) returns json
language plpgsql stable security definer set search_path = '' as $$
begin
  return (
    select json_agg(json_build_object('user_id', m.user_id, 'name', p.display_name, 'role', m.role) order by m.joined_at)
    from duebook.members m join duebook.profiles p using (user_id)
    where m.list_id = list and exists (select from duebook.members where list_id = list and user_id = duebook.me()));
end $$;

grant execute on function duebook.list_members to authenticated;

-- schema/functions/load_for_change.sql
-- Takes the locks, then loads what a change needs. db/selection.py explains the request.
create or replace function duebook.load_for_change(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  me uuid := duebook.me();
  ids text[] := array(select jsonb_array_elements_text(request -> 'ids'));
  room integer := request -> 'most_matches';
  wanted jsonb;
  found_ids text[];
  matches json[] := '{}';
  earlier record;
begin
  perform duebook.lock_shared_lists(request -> 'only_lists');

  for wanted in select jsonb_array_elements(request -> 'searches') loop
    if (wanted ? 'fallback' and found_ids <> '{}') or exists (select from duebook.todos where id = wanted ->> 'unless_id') then
      found_ids := '{}';
    else
      found_ids := array(
        select id from duebook.matching(wanted -> 'filter', duebook.scope_of(wanted -> 'filter', clock), clock)
        order by position desc limit (wanted ->> 'limit')::integer);
    end if;
    room := room - cardinality(found_ids);
    if cardinality(found_ids) > (wanted ->> 'most')::integer or room < 0 then
      return json_build_object('too_many', true, 'lists', duebook.read_lists('{}'));
    end if;
    matches := matches || to_json(found_ids);
    ids := ids || found_ids;
  end loop;

  if request ? 'added_titles' then
    ids := ids || array(
      select t.id from jsonb_array_elements_text(request -> 'added_titles') added(title), lateral (
        select id from duebook.todos
        where title = added.title and added_by = me and open_until = 'infinity'
          and added_at > (request ->> 'since')::timestamptz offset 0) t);
  end if;

  if request ? 'fingerprint' then
    select id, made_at, author_id, subject_id into earlier from duebook.changes
    where made_at > (request ->> 'since')::timestamptz and fingerprint = request ->> 'fingerprint'
      and (author_id = me or request ? 'by_anyone')
    order by author_id = me desc, position desc limit 1;
    if found and not duebook.is_reverted(earlier.id) then
      return json_build_object('lists', duebook.read_lists('{}'), 'matches', matches, 'earlier', earlier,
        'todos', duebook.families(ids || earlier.subject_id));
    end if;
  end if;
  return json_build_object('lists', duebook.read_lists('{}'), 'matches', matches, 'todos', duebook.families(ids));
end $$;

grant execute on function duebook.load_for_change to authenticated;

-- schema/functions/load_for_undo.sql
-- Takes the locks, then loads a change (by default the caller's latest that stands) with what undoing it must know.
create or replace function duebook.load_for_undo(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  target record;
  touched jsonb;
  todo_ids text[];
begin
  perform duebook.lock_shared_lists(null);

  if request ? 'change' then
    select made_at, position, action into target from duebook.recent_changes where id = request ->> 'change' limit 1;
  else
    select made_at, position, action into target from (
      select id, made_at, position, action from duebook.recent_changes
      where author_id = (select duebook.me()) and undoes is null order by position desc offset 0) mine
    where not duebook.is_reverted(id) limit 1;
  end if;

  select jsonb_object_agg(key, true) into touched
  from duebook.changes c, jsonb_object_keys(c.before || c.after) key
  where c.made_at = target.made_at and c.position = target.position;
  todo_ids := array(select jsonb_object_keys(touched));

  return json_build_object(
    'lists', duebook.read_lists('{}'),
    'todos', duebook.families(todo_ids || array(
      select old.value ->> 'parent_id' from duebook.changes c, jsonb_each(c.before) old
      where c.made_at = target.made_at and c.position = target.position and old.value ->> 'parent_id' is not null)),
    'parts', array(
      select to_json(part) from (
        select id, list_id, position as place, made_at, author_id, action, undoes, reverts, parts, summary, before, after,
          duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone
        from duebook.changes where made_at = target.made_at and position = target.position) part),
    -- Fields that later changes, which still stand, altered on the same things.
    'altered', array(
      select json_build_array(later.key, field)
      from (
        select before, after from duebook.changes
        where position > target.position and undoes is null and action not in ('add', 'import')
          and not duebook.is_reverted(id) offset 0) c,
        jsonb_each(c.before || c.after) later, jsonb_object_keys(later.value) field
      where touched ? later.key group by later.key, field),
    -- Lists that the change made or brought back, and that have since been given other todos.
    'lists_in_use', array(
      select l.id from duebook.my_lists l
      where touched ? ('list ' || l.id) and exists (
        select from duebook.todos t where t.list_id = l.id and t.open_until > '-infinity' and not touched ? t.id)));
end $$;

grant execute on function duebook.load_for_undo to authenticated;

-- schema/functions/lock_shared_lists.sql
-- A change holds its user's lock (see `enter`), then those of their shared lists in a fixed order: no deadlocks.
-- A change that only adds names the lists it adds to, so that a long import holds up nobody else.
create or replace function duebook.lock_shared_lists(only_keys jsonb) returns void language plpgsql set search_path = '' as $$
begin
  perform pg_advisory_xact_lock(hashtextextended('duebook list ' || id, 0))
  from (
    select id from duebook.my_lists
    where shared and role <> 'viewer' and (only_keys is null or only_keys ? name_key) order by id) ordered;
end $$;

grant execute on function duebook.lock_shared_lists to authenticated;

-- schema/functions/matching.sql
-- The todos that match, with their sort keys. It is planned for each call, so unused conditions cost nothing.
create or replace function duebook.matching(filter jsonb, scope duebook.scope, clock timestamptz)
returns table (id text, open_until timestamptz, due_on date, due_at timestamptz, priority duebook.priority, "position" bigint)
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  f record;
  due_from date := duebook.day(filter -> 'due_from', today);
  due_to date := duebook.day(filter -> 'due_to', today);
  dated_from date := duebook.day(filter -> 'dated_from', today);
  dated_to date := duebook.day(filter -> 'dated_to', today);
  completed_from timestamptz := duebook.day(filter -> 'completed_from', today)::timestamp at time zone zone;
  completed_before timestamptz := (duebook.day(filter -> 'completed_to', today) + 1)::timestamp at time zone zone;
begin
  select * into f from jsonb_to_record(filter) as (
    ids text[], parent text, priority duebook.priority, tag_keys text[], assignees uuid[],
    patterns text[], joined_patterns text[], spaced_patterns text[], title_only boolean,
    overdue boolean, undated boolean, started boolean, floating boolean);
  return query
  select t.id collate "default", t.open_until, t.due_on, t.due_at, t.priority, t.position
  from duebook.todos t, lateral (
    select coalesce(t.due_on, (t.due_at at time zone zone)::date) as due_day,
      case when f.title_only then split_part(t.search, E'\n', 1) else t.search end as words) d
  where t.list_id = any (scope.list_ids) and t.open_until between scope.open_from and scope.open_to
    and (scope.open_from > '-infinity' or t.trashed_at is null or t.trashed_at > clock - interval '30 days')
    and (f.ids is null or t.id = any (f.ids))
    and (f.parent is null or t.parent_id = f.parent)
    and (f.priority is null or t.priority = f.priority)
    and (f.tag_keys is null or t.tag_keys @> f.tag_keys)
    and (f.assignees is null or t.assignee_id = any (f.assignees))
    and (f.patterns is null or d.words like all (f.patterns))
    and (f.joined_patterns is null or not exists (
      select from unnest(f.joined_patterns, f.spaced_patterns) word(joined, spaced)
      where d.words not like joined and d.words not like spaced))
    and (due_from is null or d.due_day >= due_from)
    and (due_to is null or d.due_day <= due_to)
    and (dated_from is null or greatest(d.due_day, t.deadline) >= dated_from)
    and (dated_to is null or least(d.due_day, t.deadline) <= dated_to)
    and (completed_from is null or t.completed_at >= completed_from)
    and (completed_before is null or t.completed_at < completed_before)
    and (f.undated is null or t.due_on is null and t.due_at is null)
    and (coalesce(f.started, f.overdue) is null or t.start is null or t.start <= today)
    and (f.overdue is null or t.open_until = 'infinity' and (t.due_on < today or t.due_at < clock or t.deadline < today))
    and (f.floating is null or t.floating_for = (select duebook.me()));
end $$;

grant execute on function duebook.matching to authenticated;

-- schema/functions/me.sql
-- The caller, or null. Claims read as '' once a transaction has ended.
create or replace function duebook.me() returns uuid language plpgsql stable set search_path = '' as $$
begin
  return nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub';
end $$;

grant execute on function duebook.me to authenticated;

-- schema/functions/note_audit_entry.sql
-- An entry is about whoever acted, or about the user on whom an administrator acted.
create or replace function duebook.note_audit_entry() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.audit_entries (user_id, entry_id)
  select distinct user_id, new.id
  from unnest(array[new.payload ->> 'actor_id', new.payload -> 'traits' ->> 'user_id']) user_id
  where user_id is not null
  on conflict do nothing;
  return null;
end $$;

-- schema/functions/open_invitation.sql
-- What an invitation offers the holder of its secret, or null. With `accept`, it is taken up:
-- by a newcomer who `has_room`, or by a member to whom it gives another role.
-- A member is always told of their own list, so that accepting twice is no error.
create or replace function duebook.open_invitation(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  invitation duebook.invitations;
  list duebook.lists;
  membership duebook.members;
  usable boolean;
begin
  select * into invitation from duebook.invitations where secret_hash = decode(request ->> 'secret_hash', 'hex') for update;
  select * into list from duebook.lists where id = invitation.list_id and deleted_at is null;
  select * into membership from duebook.members where list_id = list.id and user_id = duebook.me();
  usable := not invitation.used and invitation.expires_at > current_setting('duebook.now')::timestamptz;
  if list.id is null or not (usable or membership.role is not null) then
    return 'null';
  end if;

  if request ? 'accept' and usable
    and coalesce(membership.role not in ('owner', invitation.role), (request -> 'has_room')::boolean)
  then
    update duebook.invitations set used = true where secret_hash = invitation.secret_hash;
    insert into duebook.members (user_id, list_id, role, name, name_key)
    select duebook.me(), list.id, invitation.role, name, name_key from duebook.distinct_name(duebook.me(), list)
    on conflict (user_id, list_id) do update set role = excluded.role
    returning * into membership;
  end if;
  return json_build_object(
    'list_name', coalesce(membership.name, list.name),
    'role', case when usable and membership.role is distinct from 'owner' then invitation.role else membership.role end,
    'is_member', membership.role is not null,
    'owner_name', (
      select display_name from duebook.profiles join duebook.members using (user_id)
      where list_id = list.id and role = 'owner'));
end $$;

grant execute on function duebook.open_invitation to authenticated;

-- schema/functions/password_version.sql
-- Changes when the password does, and tells nothing of it: the hash that it digests holds a salt.
create or replace function duebook.password_version(request jsonb) returns json
language sql stable security definer set search_path = '' as $$
  select to_json(left(md5(coalesce(string_agg(encrypted_password, '' order by id), '')), 12)) from auth.users
  -- As Auth's own index has it.
  where instance_id = '00000000-0000-0000-0000-000000000000' and lower(email) = request ->> 'email'
$$;

grant execute on function duebook.password_version to duebook_server;

-- schema/functions/purge.sql
-- Deletes one batch of what is past its 30 days, for all users. Returns whether there may be more.
create or replace function duebook.purge(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := request ->> 'now';
  cutoff timestamptz := clock - interval '30 days';
begin
  -- One replica at a time is enough.
  if not pg_try_advisory_xact_lock(hashtextextended('duebook purge', 0)) then
    return 'false';
  end if;
  delete from duebook.todos where id = any (array(
    select id from duebook.todos where trashed_at < cutoff limit 5000 for update skip locked));
  if found then
    return 'true';
  end if;
  delete from duebook.changes where ctid = any (array(
    select old.ctid from duebook.lists l, lateral (
      select ctid from duebook.changes where list_id = l.id and made_at < cutoff offset 0) old limit 5000));
  if found then
    return 'true';
  end if;
  delete from duebook.lists where deleted_at < cutoff;
  delete from duebook.invitations where expires_at < clock;
  return 'false';
end $$;

grant execute on function duebook.purge to duebook_server;

-- schema/functions/read_changes.sql
-- The visible parts of the newest changes. For one todo, only what happened to it.
create or replace function duebook.read_changes(request jsonb) returns json
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  clock timestamptz := current_setting('duebook.now');
  zone text := current_setting('duebook.timezone');
  since timestamptz := duebook.day(request -> 'since', (clock at time zone zone)::date)::timestamp at time zone zone;
  scope duebook.scope := duebook.scope_of(request -> 'filter', clock);
  todo text := request ->> 'todo_id';
  before_position bigint := request ->> 'before';
begin
  return (
    with matches as not materialized (
      select * from duebook.recent_changes
      where (not request -> 'filter' ? 'list_key' or list_id = any (scope.list_ids))
        and (since is null or made_at >= since)
        and (todo is null or before ? todo or after ? todo)
        and (before_position is null or position < before_position)
    ), newest as (
      select distinct made_at, position from matches order by position desc limit (request -> 'limit')::integer
    )
    select json_build_object(
      'lists', scope.lists,
      'todo_title', (select title from duebook.todos where id = todo),
      'parts', coalesce(json_agg(part order by position desc), '[]'))
    from newest, lateral (
      select id, list_id, position as place, made_at, author_id, action, undoes, reverts, parts, summary,
        duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone,
        case when before ? todo then jsonb_build_object(todo, before -> todo) else '{}' end as before,
        case when after ? todo then jsonb_build_object(todo, after -> todo) else '{}' end as after
      from matches where made_at = newest.made_at and position = newest.position) part);
end $$;

grant execute on function duebook.read_changes to authenticated;

-- schema/functions/read_feed.sql
-- What the holder of a calendar secret may see: its owner's open, dated todos, in the lists they are in right now.
-- Null for an unknown secret, and for a banned or deleted user.
create or replace function duebook.read_feed(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  profile duebook.profiles;
  today date := (request ->> 'now')::timestamptz at time zone 'UTC';
  notes_length integer := request -> 'notes_length';
  most integer := request -> 'most';
begin
  select p.* into profile
  from duebook.profiles p join auth.users u on u.id = p.user_id
  where p.feed_hash = decode(request ->> 'secret_hash', 'hex')
    and (u.banned_until is null or u.banned_until <= now()) and u.deleted_at is null;
  if not found then
    return 'null';
  end if;
  return (
    with my_lists as (
      select l.id, m.name from duebook.members m join duebook.lists l on l.id = m.list_id
      where m.user_id = profile.user_id and not l.archived and l.deleted_at is null
    ), nearest as (
      select t.id, t.list_id, t.position, t.title, t.due_on, t.due_at, t.deadline, left(t.notes, notes_length) as notes,
        t.repeat, t.repeat_from_completion, t.series, t.remind, t.minutes, t.added_at
      from my_lists l join duebook.todos t on t.list_id = l.id and t.open_until = 'infinity'
      where t.due_on is not null or t.due_at is not null or t.deadline is not null
      order by abs(coalesce(t.due_on, (t.due_at at time zone 'UTC')::date, t.deadline) - today), t.position
      limit most
    )
    select json_build_object(
      'timezone', profile.timezone,
      'lists', (select coalesce(json_object_agg(id, name order by id), '{}') from my_lists where id in (select list_id from nearest)),
      'todos', (select coalesce(json_agg(nearest order by position), '[]') from nearest)));
end $$;

grant execute on function duebook.read_feed to duebook_server;

-- schema/functions/read_lists.sql
create or replace function duebook.read_lists(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select json_agg(counted) from (
      select l.*, case when request ? 'count_open' then
        (select count(*) from duebook.todos t where t.list_id = l.id and t.open_until = 'infinity') end as open
      from duebook.my_lists l) counted);
end $$;

grant execute on function duebook.read_lists to authenticated;

-- schema/functions/read_page.sql
-- One page: open first, then by due, priority and order added.
-- Only the completions that the first page saw count for the order, so a todo completed meanwhile keeps its place.
create or replace function duebook.read_page(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  filter jsonb := request -> 'filter';
  bookmark jsonb := request -> 'after';
  as_of timestamptz := coalesce(bookmark ->> 'as_of', current_setting('duebook.now'));
  zone text := current_setting('duebook.timezone');
  scope duebook.scope := duebook.scope_of(filter, as_of);
  narrowed boolean := filter - '{status,list_key}'::text[] <> '{}' or scope.open_from = '-infinity';
  notes_length integer := request -> 'notes_length';
  page_size integer := request -> 'limit';
  closed_until timestamptz := coalesce(bookmark ->> 'closed_until', '9999-01-01');
  last_completion timestamptz;
  after_closed boolean := bookmark ->> 'closed';
  after_due timestamp := coalesce((bookmark ->> 'due_at')::timestamptz at time zone zone, (bookmark ->> 'due_on')::date, 'infinity');
  after_priority duebook.priority := coalesce(bookmark ->> 'priority', 'none');
  after_position bigint := bookmark ->> 'position';
  total bigint;
  page_ids text[];
  page json;
  progress json;
begin
  with matches as materialized (
    select id, open_until, open_until <= closed_until as closed, coalesce(due_at at time zone zone, due_on, 'infinity') as due,
      coalesce(priority, 'none') as priority, position
    from (
      select id, open_until, due_on, due_at, priority, position from duebook.todos
      where not narrowed and list_id = any (scope.list_ids) and open_until between scope.open_from and scope.open_to
      union all
      select * from duebook.matching(filter, scope, as_of) where narrowed) either
  )
  select count(*), greatest(max(open_until) filter (where closed), '2000-01-01 UTC'), array(
    select id from matches
    where after_position is null or (closed, due, priority, position) > (after_closed, after_due, after_priority, after_position)
    order by closed, due, priority, position limit page_size)
  into total, last_completion, page_ids from matches;

  if (request -> 'count_subtasks')::boolean then
    select json_object_agg(parent_id, array[done, subtasks]) into progress
    from (
      select parent_id, count(completed_at) as done, count(*) as subtasks from duebook.todos
      where parent_id = any (page_ids) and trashed_at is null group by parent_id) counted;
  end if;

  select json_agg(shown) into page
  from (
    select id, list_id, position, title, due_on, due_at, deadline, start, priority, tags, left(notes, notes_length) as notes,
      repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at
    from duebook.todos where id = any (page_ids)) shown;
  return json_build_object(
    'total', total, 'lists', scope.lists, 'ids', page_ids, 'todos', coalesce(page, '[]'), 'progress', progress,
    'last_completion', last_completion);
end $$;

grant execute on function duebook.read_page to authenticated;

-- schema/functions/remove_member.sql
-- The owner removes anyone else; anyone else removes themselves. Their assignments end.
create or replace function duebook.remove_member(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  gone duebook.members;
begin
  delete from duebook.members m
  where m.list_id = request ->> 'list_id' and m.role <> 'owner'
    and m.user_id = coalesce((request ->> 'member_id')::uuid, duebook.me())
    and (m.user_id = duebook.me() or exists (
      select from duebook.members where list_id = m.list_id and user_id = duebook.me() and role = 'owner'))
  returning * into gone;
  if not found then
    raise insufficient_privilege;
  end if;
  update duebook.todos set assignee_id = null where list_id = gone.list_id and assignee_id = gone.user_id;
  return 'null';
end $$;

grant execute on function duebook.remove_member to authenticated;

-- schema/functions/rename_for_members.sql
create or replace function duebook.rename_for_members() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.members m set (name, name_key) = (select * from duebook.distinct_name(m.user_id, new))
  where m.list_id = new.id;
  return null;
end $$;

-- schema/functions/save_change.sql
-- The one path that writes todos, lists and settings, and so records every change. db/plans.py builds `plan`.
-- `default_list` stands in where the plan was made without knowing the list's id.
create or replace function duebook.save_change(plan jsonb, default_list text default null) returns json
language plpgsql set search_path = '' as $$
declare
  me uuid := duebook.me();
  clock timestamptz := current_setting('duebook.now');
  growth integer := plan -> 'growth';
  change jsonb := plan -> 'change';
  patches jsonb := plan -> 'todo_patches';
  change_position bigint;
  written bigint := 0;
  affected bigint;
begin
  if growth > 0 and (current_setting('duebook.near_todo_limit')::boolean or random() * 256 < growth) then
    perform duebook.check_room(growth, (plan -> 'most_todos')::integer);
  end if;

  if plan ? 'settings' then
    begin
      perform clock at time zone (plan #>> '{settings,timezone}');
    exception when invalid_parameter_value then
      raise 'This server does not know that time zone yet. Choose a nearby city with the same clocks.' using errcode = 'DB422';
    end;
    update duebook.profiles set display_name = plan #>> '{settings,display_name}', timezone = plan #>> '{settings,timezone}'
    where user_id = me;
  end if;

  if plan ? 'new_lists' then
    perform duebook.create_lists(plan -> 'new_lists');
  end if;

  if plan ? 'list_patches' then
    update duebook.lists l set (name, name_key, archived, deleted_at) =
      (select name, name_key, archived, deleted_at from jsonb_populate_record(l, patch))
    from jsonb_array_elements(plan -> 'list_patches') patch where l.id = patch ->> 'id';
    get diagnostics written = row_count;
  end if;

  if plan ? 'new_todos' then
    insert into duebook.todos (id, list_id, position, search, title, due_on, due_at, deadline, start, priority, tags, tag_keys,
      notes, repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
      due_shift, start_shift, floating_for, next_id, next_digest, added_by, added_at)
    select id, coalesce(default_list, list_id), coalesce(position, nextval('duebook.positions')), search, title,
      due_on, due_at, deadline, start, priority, coalesce(tags, '{}'), coalesce(tag_keys, '{}'),
      notes, repeat, coalesce(repeat_from_completion, false), series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
      coalesce(due_shift, 0), coalesce(start_shift, 0), floating_for, next_id, next_digest,
      case when added_by is not null then me end, coalesce(added_at, clock)
    from jsonb_populate_recordset(null::duebook.todos, plan -> 'new_todos');
  end if;

  if patches is not null then
    update duebook.todos t set (list_id, search, title, due_on, due_at, deadline, start, priority, tags, tag_keys,
      notes, repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
      due_shift, start_shift, floating_for, next_id, next_digest) = (
      select list_id, search, title, due_on, due_at, deadline, start, priority, tags, tag_keys,
        notes, repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
        due_shift, start_shift, floating_for, next_id, next_digest
      from jsonb_populate_record(t, patches -> t.id))
    where t.id = any (array(select jsonb_object_keys(patches)));
    get diagnostics affected = row_count;
    written := written + affected;
  end if;

  if plan ? 'removed_todos' then
    delete from duebook.todos where id = any (array(select jsonb_array_elements_text(plan -> 'removed_todos')));
    get diagnostics affected = row_count;
    written := written + affected;
  end if;

  -- Row-level security skips rows in silence, as when a member is removed in the middle of their change.
  if written <> (plan -> 'existing_rows')::bigint then
    raise insufficient_privilege;
  end if;

  if change is not null then
    change_position := nextval('duebook.positions');
    insert into duebook.changes (list_id, made_at, position, id, parts, author_id, action, undoes, reverts,
      fingerprint, subject_id, summary, before, after)
    select coalesce(default_list, part ->> 'list_id'), clock, change_position,
      change ->> 'id', jsonb_array_length(plan -> 'parts'), me, change ->> 'action', change ->> 'undoes', change ? 'reverts',
      change ->> 'fingerprint', change ->> 'subject_id', part ->> 'summary', part -> 'before', part -> 'after'
    from jsonb_array_elements(plan -> 'parts') part;
  end if;
  return 'null';
end $$;

grant execute on function duebook.save_change to authenticated;

-- schema/functions/scope_of.sql
create or replace function duebook.scope_of(filter jsonb, clock timestamptz) returns duebook.scope
language plpgsql stable set search_path = '' as $$
declare
  scope duebook.scope;
  status text := filter ->> 'status';
  list_key text := filter ->> 'list_key';
  reaches_archive boolean := filter ?| '{ids,parent,floating}';
begin
  select json_agg(l), array_agg(l.id) filter (where case
      when list_key is null then reaches_archive or not l.archived or l.deleted_at is not null
      else l.name_key = list_key and (l.deleted_at is null or status = 'trashed') end)
  into scope.lists, scope.list_ids from duebook.my_lists l;

  scope.open_from := case status
    when 'open' then 'infinity'
    when 'current' then date_trunc('day', clock, current_setting('duebook.timezone'))
    when 'completed' then '0001-01-01'
    when 'all' then '0001-01-01'
    else '-infinity' end;
  scope.open_to := case status when 'trashed' then '-infinity' when 'completed' then '10000-01-01' else 'infinity' end;
  return scope;
end $$;

grant execute on function duebook.scope_of to authenticated;

-- schema/functions/session_profile.sql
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

-- schema/functions/set_feed.sql
-- Without a hash, it turns the feed off.
create or replace function duebook.set_feed(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.profiles set feed_hash = decode(request ->> 'secret_hash', 'hex') where user_id = duebook.me();
  return 'null';
end $$;

grant execute on function duebook.set_feed to authenticated;

-- schema/functions/void_password.sql
-- A stranger can sign up with somebody's address, straight at Auth, and wait. When the owner confirms it, Auth keeps
-- the stranger's password. So the first confirmation voids whatever password came before it.
create or replace function duebook.void_password() returns trigger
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

-- end of schema/

reset check_function_bodies;
revoke execute on all routines in schema duebook from public;
