-- server/duebook/domain/todo.py explains the columns.
create table duebook.todos (
  id text collate "C" primary key,
  list_id text collate "C" not null references duebook.lists on delete cascade,
  position bigint not null,
  -- Makes every status one range of one index: trashed, then completed by time, then open.
  open_until timestamptz not null generated always as
    (case when trashed_at is not null then '-infinity' else coalesce(completed_at, 'infinity') end) stored,
  search text collate "C" not null,  -- title, tags and notes, folded; the title is the first line
  title text collate "C" not null,
  due_on date,
  due_at timestamptz,
  deadline date,
  start date,
  priority duebook.priority,
  tags text[] not null,
  tag_keys text[] collate "C" not null,
  notes text,
  repeat text,
  repeat_from_completion boolean not null,
  series jsonb,
  remind integer,
  minutes integer,
  -- Deferrable, as a large change is saved in several statements.
  parent_id text collate "C" references duebook.todos on delete set null deferrable,
  assignee_id uuid,
  completed_at timestamptz,
  trashed_at timestamptz,
  due_shift integer not null,
  start_shift integer not null,
  floating_for uuid,
  next_id text collate "C",
  next_digest text,
  added_by uuid,
  added_at timestamptz not null,
  began_by uuid,
  source_id text collate "C",
  remind_at timestamptz[] not null default '{}',
  remind_at_floating_for uuid,
  section text,
  section_key text collate "C",
  rank numeric,
  blocked_by text[] collate "C" not null default '{}',
  rotation uuid[] not null default '{}',
  turn integer not null default 0,
  cancelled boolean not null default false,
  someday boolean not null default false,
  streak integer not null default 0,
  claimed_by text,
  claimed_user uuid,
  claimed_until timestamptz,
  comment_count integer not null default 0,
  trashed_position bigint,  -- when it last went to the trash, in the order of all changes
  changed_at timestamptz,  -- null until it is first changed
  revision bigint default nextval('duebook.positions'),
  if_missed text,
  skip_dates date[] not null default '{}',  -- pairs of a first and a last day
  excused date[] not null default '{}',  -- pairs of a first and a last day
  remind_at_exact timestamptz[] not null default '{}',
  notify uuid[] not null default '{}',
  notify_everyone boolean not null default false,
  snoozes jsonb,
  completed_by uuid,
  spent integer,
  lapsed_claim text,
  constraint one_kind_of_due check (due_on is null or due_at is null),
  constraint start_or_someday check (start is null or not someday),
  constraint not_its_own_parent check (parent_id <> id),
  constraint cancelled_is_completed check (completed_at is not null or not cancelled)
);

-- Each index costs every add, even one whose condition leaves the todo out.
create index todos_by_list on duebook.todos (list_id, open_until)
  include (position, id, due_on, due_at, priority, deadline, start, trashed_position, cancelled, completed_by);
-- Two runs for each list, both in the order of a page: the instants, and then the days and the undated.
create index todos_by_due on duebook.todos (list_id, due_at, due_on, priority, position) include (id)
  where open_until = 'infinity';
create index todos_by_title on duebook.todos (title, added_by) where open_until = 'infinity';
create index todos_by_parent on duebook.todos (parent_id) where parent_id is not null;
create index todos_in_trash on duebook.todos (trashed_at) where trashed_at is not null;
create index todos_with_plans on duebook.todos (list_id, open_until)
  where deadline is not null or start is not null or someday or section is not null or blocked_by <> '{}'
    or claimed_until is not null or parent_id is not null or comment_count > 0 or spent is not null;

create trigger raise_revision before update on duebook.todos
for each row execute function duebook.raise_own_revision();

create trigger set_trashed_position before insert or update of trashed_at on duebook.todos for each row
when (new.trashed_at is not null) execute function duebook.set_trashed_position();

create trigger count_added after insert on duebook.todos referencing new table as counted
for each statement execute function duebook.count_todos('1');
create trigger count_removed after delete on duebook.todos referencing old table as counted
for each statement execute function duebook.count_todos('-1');
create trigger count_before after update on duebook.todos referencing old table as counted
for each statement execute function duebook.count_todos('-1');
create trigger count_after after update on duebook.todos referencing new table as counted
for each statement execute function duebook.count_todos('1');

-- A foreign key on both columns would need one more index.
create constraint trigger parent_in_list after insert on duebook.todos initially deferred
for each row when (new.parent_id is not null) execute function duebook.check_parent_list();
create constraint trigger parent_stays_in_list after update on duebook.todos initially deferred
for each row when (new.list_id <> old.list_id or new.parent_id is distinct from old.parent_id)
execute function duebook.check_parent_list();

create trigger note_move after update on duebook.todos for each row when (old.list_id <> new.list_id)
execute function duebook.add_tombstone();
create trigger note_removal after delete on duebook.todos for each row execute function duebook.add_tombstone();

-- Unlike `= any`, `in` here is a filter that no index can serve. So a statement finds todos only by its own conditions,
-- and old statistics (as just after an import) cannot trick the planner into searching a whole list for each id.
alter table duebook.todos enable row level security;
create policy members_read on duebook.todos for select to authenticated
  using (list_id in (select duebook.my_list_ids('viewer'))
    and (open_until > '-infinity' or (trashed_position <= ((select duebook.my_joining_positions()) -> list_id)::bigint) is not true));
create policy writers_insert on duebook.todos for insert to authenticated
  with check (list_id in (select duebook.my_list_ids('editor')));
create policy writers_update on duebook.todos for update to authenticated
  using (list_id in (select duebook.my_list_ids('editor')));
create policy writers_delete on duebook.todos for delete to authenticated
  using (list_id in (select duebook.my_list_ids('editor')));
grant select, insert, update, delete on duebook.todos to authenticated;
