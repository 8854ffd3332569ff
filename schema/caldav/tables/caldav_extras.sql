-- What a user's clients said of a todo that Duebook has no field for. It goes back to that user alone.
create table duebook.caldav_extras (
  todo_id text collate "C" references duebook.todos on delete cascade,
  user_id uuid references duebook.profiles on delete cascade,
  items jsonb not null,
  primary key (todo_id, user_id)
);
create index caldav_extras_by_user on duebook.caldav_extras (user_id);
alter table duebook.caldav_extras enable row level security;
