-- What CalDAV clients call a todo. Without a row, its UID is its id, and its name is that with `.ics`.
create table duebook.caldav_resources (
  todo_id text collate "C" primary key references duebook.todos on delete cascade,
  uid text collate "C" not null check (length(uid) <= 255),
  name text collate "C" not null check (length(name) <= 255),
  awaited_parent text collate "C" check (length(awaited_parent) <= 255),  -- the UID of one that has not arrived
  cleared_completion timestamptz  -- a client cleared it away, so it is hidden while this is its `completed_at`
);
create index caldav_resources_by_uid on duebook.caldav_resources (uid);
create index caldav_resources_by_name on duebook.caldav_resources (name);
create index caldav_resources_waiting on duebook.caldav_resources (awaited_parent) where awaited_parent is not null;
alter table duebook.caldav_resources enable row level security;

alter table duebook.tombstones add column resource_name text collate "C";
