-- A row with `minutes` is a time entry, and its text describes the work.
create table duebook.comments (
  id text collate "C" primary key,
  todo_id text collate "C" not null references duebook.todos on delete cascade,
  author_id uuid references duebook.profiles on delete set null,
  text text not null,
  search text not null default '',  -- the text, folded
  made_at timestamptz not null,
  imported boolean not null,
  position bigint not null default nextval('duebook.positions'),
  minutes integer,
  day date,
  constraint comment_or_time_entry
    check (case when minutes is null then text <> '' and day is null else minutes <> 0 and day is not null end)
);
create index comments_by_todo on duebook.comments (todo_id, made_at, position);
create index comments_by_author on duebook.comments (author_id);

create trigger count_added after insert on duebook.comments referencing new table as comments
for each statement execute function duebook.count_comments();
create trigger count_removed after delete on duebook.comments referencing old table as comments
for each statement execute function duebook.count_comments();

-- Comments go wherever their todo goes, so its list decides.
alter table duebook.comments enable row level security;
create policy members_read on duebook.comments for select to authenticated
  using ((select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('viewer')));
create policy writers_insert on duebook.comments for insert to authenticated
  with check (author_id = (select duebook.me())
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
create policy author_deletes on duebook.comments for delete to authenticated
  using (author_id = (select duebook.me())
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
grant select, insert, delete on duebook.comments to authenticated;
