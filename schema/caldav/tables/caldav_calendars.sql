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
