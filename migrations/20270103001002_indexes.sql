-- Reads go on while these are built. Writes wait: about a second for a million todos.

create index todos_by_due on duebook.todos (list_id, due_at, due_on, priority, position) include (id)
  where open_until = 'infinity';
create index todos_with_plans on duebook.todos (list_id, open_until)
  where deadline is not null or start is not null or someday or section is not null or blocked_by <> '{}'
    or claimed_until is not null or parent_id is not null or comment_count > 0;
create index changes_by_request on duebook.changes (request_key) where request_key is not null;
