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
