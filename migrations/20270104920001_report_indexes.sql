-- A report counts from these two.

drop index duebook.todos_by_list, duebook.todos_with_plans;
create index todos_by_list on duebook.todos (list_id, open_until)
  include (position, id, due_on, due_at, priority, deadline, start, trashed_position, cancelled, completed_by);
create index todos_with_plans on duebook.todos (list_id, open_until)
  where deadline is not null or start is not null or someday or section is not null or blocked_by <> '{}'
    or claimed_until is not null or parent_id is not null or comment_count > 0 or spent is not null;
