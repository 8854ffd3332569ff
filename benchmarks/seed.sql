-- One crowd of users with their lists and todos; seed.py fills in the numbers.
-- User N has the same id as in node/same-job.sql, and a session with that id too.
create temporary table crowd on commit drop as
select u, ('00000000-0000-4000-8000-' || lpad(u::text, 12, '0'))::uuid as id
from generate_series({first}::integer, {first} + {users} - 1) u;

insert into auth.oauth_clients (id, client_name, redirect_uris, grant_types, token_endpoint_auth_method)
values ('00000000-0000-4000-8000-000000000000', 'Benchmark', '', '', 'none') on conflict do nothing;
insert into auth.users (id, email, email_confirmed_at) select id, 'u' || u || '@example.com', now() from crowd;
insert into auth.sessions (id, user_id, oauth_client_id) select id, id, '00000000-0000-4000-8000-000000000000' from crowd;
insert into duebook.session_audiences (session_id, audience) select id, audience from crowd, duebook.deployment;
insert into duebook.profiles (user_id, display_name, timezone)
select id, 'User ' || u, (array['Europe/Berlin', 'America/New_York', 'Asia/Tokyo'])[u % 3 + 1] from crowd;

create temporary table crowd_lists on commit drop as
select crowd.id as user_id, left(md5(u || ' list ' || l), 10) as id,
  coalesce((array['Inbox', 'Work', 'Home', 'Errands'])[l + 1], 'Project ' || l) as name
from crowd, generate_series(0, {lists} - 1) l;
insert into duebook.lists (id, name, name_key, inbox) select id, name, lower(name), name = 'Inbox' from crowd_lists;
insert into duebook.members (user_id, list_id, role, name, name_key)
select user_id, id, 'owner', name, lower(name) from crowd_lists;

-- Users' rows are interleaved, as they would be after years of use.
insert into duebook.todos (id, list_id, position, search, title, due_on, due_at, priority, tags, tag_keys, notes,
  repeat, repeat_from_completion, series, completed_at, due_shift, start_shift, added_by, added_at)
select translate(left(encode(sha256(int4send(u) || int4send(n)), 'base64'), 10), '+/', 'xy'),
  left(md5(u || ' list ' || dice % {lists}), 10), nextval('duebook.positions'),
  lower(concat_ws(E'\n', title, nullif(array_to_string(tags, E'\n'), ''), notes)), title,
  case when not timed then day end, case when timed then day + time '12:00' end,
  (array['high', 'medium', 'low']::duebook.priority[])[dice / 53 % 6 + 1], tags, tags, notes,
  case when repeats then 'FREQ=WEEKLY' end, false,
  case when repeats then jsonb_build_object('first', day, 'scheduled', day) end,
  case when not is_open then now() - interval '2 days' - age end, 0, 0, crowd.id, now() - interval '3 days' - age
from generate_series(1, {todos}::integer) n, crowd,
  lateral (select hashint8(u * 1000000::bigint + n) & 2147483647 as dice,
    n::bigint * {open} / {todos} > (n - 1)::bigint * {open} / {todos} as is_open,
    interval '1000 days' * ({todos} - n) / {todos} as age) chance,
  -- Two in three have a due, a fifth of those a time; half have a priority, a quarter tags, a tenth notes.
  lateral (select
    'u' || u || ' task ' || n || ': ' || (array['pick up the groceries', 'call the dentist', 'send the report',
      'water the plants', 'book the flights', 'pay the electricity bill', 'renew the insurance'])[dice % 7 + 1] as title,
    case when dice / 11 % 3 > 0 then current_date
      + case when is_open then dice / 13 % 120 - 10 else -2 - extract(day from age)::integer end end as day,
    dice / 17 % 5 = 0 as timed,
    case when dice / 19 % 4 = 0 then array['phone', 'quick'] else array[]::text[] end as tags,
    case when dice / 23 % 10 = 0 then 'Ask about the opening hours first.' end as notes) fields,
  lateral (select is_open and day is not null and not timed and dice / 29 % 10 = 0 as repeats) series
order by n, u;
