-- Delta sync must also hear of what changes a list or a todo from outside its own row.
create trigger raise_members_revisions after update of display_name on duebook.profiles for each row
when (new.display_name <> old.display_name) execute function duebook.raise_members_revisions();

create trigger subtask_moved after update of parent_id on duebook.todos for each row
when (old.parent_id is not null and new.parent_id is distinct from old.parent_id)
execute function duebook.raise_old_parents_revision();

create trigger subtask_removed after delete on duebook.todos for each row
when (old.parent_id is not null and old.trashed_at is null) execute function duebook.raise_old_parents_revision();
