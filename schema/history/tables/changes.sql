-- A change has one row for each list that it touched, so a reader sees only their part of it.
-- Users cannot alter rows. server/duebook/domain/history/record.py explains `before` and `after`.
create table duebook.changes (
  list_id text collate "C" references duebook.lists on delete cascade,
  made_at timestamptz,
  position bigint,
  id text collate "C" not null,
  parts integer not null,
  author_id uuid not null,
  action text not null,
  -- An undo, a redo and so on all name the first change, and say whether they leave it reverted.
  undoes text collate "C",
  reverts boolean not null,
  fingerprint text collate "C",  -- recognises a retry of the same request
  subject_id text collate "C",  -- the todo that such a retry answers with
  summary text not null,
  before jsonb not null,
  after jsonb not null,
  outline jsonb,  -- the summary as data, for the app to word in its own language
  assistant text,  -- the name of the author's assistant that made it
  request_key text collate "C",  -- from the app, which sends an action again until it has an answer
  primary key (list_id, made_at, position)
);
create index changes_by_undone on duebook.changes (undoes, position) where undoes is not null;
create index changes_by_request on duebook.changes (request_key) where request_key is not null;

alter table duebook.changes enable row level security;
create policy members_read on duebook.changes for select to authenticated
  using (list_id = any (array(select duebook.my_list_ids('viewer')))
    and (position <= ((select duebook.my_joining_positions()) -> list_id)::bigint) is not true);
create policy writers_insert on duebook.changes for insert to authenticated
  with check (author_id = (select duebook.me()) and list_id = any (array(select duebook.my_list_ids('editor'))));
grant select, insert on duebook.changes to authenticated;
