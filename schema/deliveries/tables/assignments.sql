-- Who gave a todo to a member after it was added. With no row, that was whoever added it.
create table duebook.assignments (
  todo_id text collate "C" references duebook.todos on delete cascade,
  assignee_id uuid references duebook.profiles on delete cascade,
  assigned_by uuid not null references duebook.profiles on delete cascade,
  primary key (todo_id, assignee_id)
);
create index assignments_by_assignee on duebook.assignments (assignee_id);
create index assignments_by_assigner on duebook.assignments (assigned_by);

alter table duebook.assignments enable row level security;
create policy closed on duebook.assignments using (false);
