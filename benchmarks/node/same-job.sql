-- The schema and data of same-job.mjs. Run as a superuser in an EMPTY scratch database.
-- 200 users x 500 todos in four lists, a third completed. User N's id and session id are 00000000-0000-4000-8000-<N, 12 digits>.
do $$ begin
  if to_regrole('authenticated') is null then create role authenticated nologin; end if;
  if to_regrole('authenticator') is null then create role authenticator login noinherit; end if;
end $$;
grant authenticated to authenticator;

create table profiles (user_id uuid primary key, timezone text not null);
create table sessions (id uuid primary key, user_id uuid not null references profiles, not_after timestamptz);
create table lists (id uuid primary key, name text not null, archived boolean not null default false);
create table members (user_id uuid references profiles, list_id uuid references lists, role text not null, primary key (user_id, list_id));
create table todos (
  id uuid primary key default gen_random_uuid(),
  list_id uuid not null references lists,
  title text not null,
  due_on date,
  due_at timestamptz,
  priority smallint,
  tags text[] not null default '{}',
  notes text,
  completed_at timestamptz,
  added_by uuid not null,
  added_at timestamptz not null default now()
);
create index todos_open on todos (list_id) include (id, due_on, due_at, priority, added_at) where completed_at is null;
create index todos_by_title on todos (title, added_by) where completed_at is null;
create table changes (id bigserial primary key, list_id uuid not null references lists, author uuid not null,
  made_at timestamptz not null default now(), after jsonb not null);
create index changes_by_list on changes (list_id, made_at);

create function me() returns uuid language sql stable as $$
  select (nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub')::uuid
$$;
alter table members enable row level security;
alter table lists enable row level security;
alter table todos enable row level security;
alter table changes enable row level security;
create policy own on members to authenticated using (user_id = (select me()));
create policy member on lists to authenticated using (id = any (array(select list_id from members)));
create policy member on todos to authenticated using (list_id = any (array(select list_id from members)))
  with check (list_id = any (array(select list_id from members where role <> 'viewer')));
create policy member on changes to authenticated using (list_id = any (array(select list_id from members)));
grant select on sessions, profiles to authenticator;
grant select on members, lists to authenticated;
grant select, insert on todos, changes to authenticated;
grant usage on sequence changes_id_seq to authenticated;

insert into profiles
select ('00000000-0000-4000-8000-' || lpad(u::text, 12, '0'))::uuid, 'Europe/Berlin' from generate_series(1, 200) u;
insert into sessions select user_id, user_id from profiles;
insert into lists select md5(user_id::text || l)::uuid, (array['Inbox', 'Work', 'Home', 'Errands'])[l + 1] from profiles, generate_series(0, 3) l;
insert into members select user_id, md5(user_id::text || l)::uuid, 'owner' from profiles, generate_series(0, 3) l;
insert into todos (list_id, title, due_on, due_at, priority, tags, completed_at, added_by)
select md5(user_id::text || n % 4)::uuid, format('u%s task %s: pick up the groceries', right(user_id::text, 12)::integer, n),
  case when n % 5 between 1 and 3 then current_date + n % 120 end,
  case when n % 5 = 4 then current_date + n % 120 + time '12:00' end,
  case when n % 2 = 0 then 1 end, case when n % 7 = 0 then '{phone}'::text[] else '{}' end,
  case when n % 3 = 0 then now() - interval '2 days' end, user_id
from generate_series(1, 500) n, profiles order by n;
