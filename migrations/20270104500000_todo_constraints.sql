-- One constraint a rule, so that a violation says which.
alter table duebook.todos
  drop constraint consistent,
  add constraint one_kind_of_due check (due_on is null or due_at is null),
  add constraint start_or_someday check (start is null or not someday),
  add constraint not_its_own_parent check (parent_id <> id),
  add constraint cancelled_is_completed check (completed_at is not null or not cancelled);
