-- Only SQL by hand could put a subtask in another list than its parent. It stays where it is, on its own.
update duebook.todos child set parent_id = null
from duebook.todos parent where parent.id = child.parent_id and parent.list_id <> child.list_id;

create constraint trigger parent_in_list after insert on duebook.todos initially deferred
for each row when (new.parent_id is not null) execute function duebook.check_parent_list();
create constraint trigger parent_stays_in_list after update on duebook.todos initially deferred
for each row when (new.list_id <> old.list_id or new.parent_id is distinct from old.parent_id)
execute function duebook.check_parent_list();
