-- Columns and tables for plans, reminders, revisions and comments. None of this rewrites or scans a table.

create type duebook.todo_scope as (
  list_ids text[], open_from timestamptz, open_to timestamptz, open_count bigint, lists json);
create type duebook.todo_page as (total bigint, ids text[], places json, last_completion timestamptz);

-- First, as every call starts at this table: none then holds one of the others while it waits for the next.
alter table duebook.profiles add digest time, add email_reminders boolean not null default true;
grant update (digest, email_reminders) on duebook.profiles to authenticated;

alter table duebook.lists
  add open_count integer not null default 0,
  add revision bigint not null default 0,
  add forgotten_revision bigint not null default 0,
  add constraint inbox_stays_private check (not (inbox and (shared or archived or deleted_at is not null))) not valid;

alter table duebook.invitations add opened_by uuid[] not null default '{}';

alter table duebook.todos
  add began_by uuid,
  add source_id text collate "C",
  add remind_at timestamptz[] not null default '{}',
  add remind_at_floating_for uuid,
  add section text,
  add section_key text collate "C",
  add section_rank numeric,
  add rank numeric,
  add blocked_by text[] collate "C" not null default '{}',
  add rotation uuid[] not null default '{}',
  add turn integer not null default 0,
  add cancelled boolean not null default false,
  add someday boolean not null default false,
  add streak integer not null default 0,
  add claimed_by text,
  add claimed_user uuid,
  add claimed_until timestamptz,
  add comment_count integer not null default 0,
  add changed_at timestamptz,
  add revision bigint,
  add constraint consistent check (
    (due_on is null or due_at is null) and (start is null or not someday) and parent_id <> id
    and (completed_at is not null or not cancelled) and (section is null) = (section_rank is null)) not valid;
alter table duebook.todos alter revision set default nextval('duebook.positions');
alter table duebook.todos alter constraint todos_parent_id_fkey deferrable;
drop index duebook.todos_without_zone;

alter table duebook.changes add outline jsonb, add assistant text, add request_key text collate "C";

create table duebook.comments (
  id text collate "C" primary key,
  todo_id text collate "C" not null references duebook.todos on delete cascade,
  author_id uuid references duebook.profiles on delete set null,
  text text not null check (text <> ''),
  search text not null default '',  -- the text, folded
  made_at timestamptz not null,
  imported boolean not null,
  position bigint not null default nextval('duebook.positions')
);
create index comments_by_todo on duebook.comments (todo_id, made_at, position);
create index comments_by_author on duebook.comments (author_id);
alter table duebook.comments enable row level security;

create table duebook.departures (
  list_id text collate "C" references duebook.lists on delete cascade,
  revision bigint default nextval('duebook.positions'),
  todo_id text collate "C" not null,
  left_at timestamptz not null default now(),
  primary key (list_id, revision)
);
alter table duebook.departures enable row level security;

create table duebook.traces (
  user_id uuid,
  list_id text collate "C" references duebook.lists on delete cascade,
  primary key (user_id, list_id)
);
create index traces_by_list on duebook.traces (list_id);
alter table duebook.traces enable row level security;
create policy closed on duebook.traces using (false);
