drop index duebook.todos_by_list;
create index todos_by_list on duebook.todos (list_id, open_until)
  include (position, id, due_on, due_at, priority, deadline, start, trashed_position);
