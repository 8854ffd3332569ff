-- The rows of a user's files that were left out because this todo said the same. They stay out when it changes.
create table duebook.import_matches (
  user_id uuid references duebook.profiles on delete cascade,
  todo_id text collate "C" references duebook.todos on delete cascade,
  source_ids text[] not null,
  primary key (user_id, todo_id)
);
create index import_matches_by_todo on duebook.import_matches (todo_id);

alter table duebook.import_matches enable row level security;
create policy own on duebook.import_matches to authenticated
  using (user_id = (select duebook.me()) and (select true from duebook.todos t where t.id = todo_id));  -- `exists` may read all todos
grant select, insert, update (source_ids) on duebook.import_matches to authenticated;
