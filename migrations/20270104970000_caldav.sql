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

-- What a user's clients said of a todo that Duebook has no field for. It goes back to that user alone.
create table duebook.caldav_extras (
  todo_id text collate "C" references duebook.todos on delete cascade,
  user_id uuid references duebook.profiles on delete cascade,
  items jsonb not null,
  primary key (todo_id, user_id)
);
create index caldav_extras_by_user on duebook.caldav_extras (user_id);
alter table duebook.caldav_extras enable row level security;

-- The version of a todo that a token last read or wrote. It holds checksums, and no text.
create table duebook.caldav_versions (
  todo_id text collate "C" references duebook.todos on delete cascade,
  token_id uuid references duebook.personal_tokens on delete cascade,
  stamp text not null,
  written_over text,  -- after a write, the stamp that its body bore, which may be empty
  deleted boolean not null default false,
  primary key (todo_id, token_id)
);
create index caldav_versions_by_token on duebook.caldav_versions (token_id);
alter table duebook.caldav_versions enable row level security;

-- The address that a user's client chose for a list, and the colour and place that it gave it.
create table duebook.caldav_calendars (
  user_id uuid references duebook.profiles on delete cascade,
  list_id text collate "C" references duebook.lists on delete cascade,
  name text collate "C" check (length(name) <= 255),  -- null for the list's id
  properties jsonb not null,
  primary key (user_id, list_id)
);
create index caldav_calendars_by_list on duebook.caldav_calendars (list_id);
alter table duebook.caldav_calendars enable row level security;
