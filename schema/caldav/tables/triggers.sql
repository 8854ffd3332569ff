create trigger count_usage after insert or update of items or delete on duebook.caldav_extras
for each row execute function duebook.count_caldav_extras();

create trigger resource_follows_series after update of next_id on duebook.todos for each row
when (new.next_id is distinct from old.next_id) execute function duebook.pass_resource_on();

-- Before, as deleting a todo takes its resource's name along.
create trigger resource_removed before delete on duebook.todos for each row execute function duebook.release_resource_name();
create trigger resource_moved before update of list_id on duebook.todos for each row
when (old.list_id <> new.list_id) execute function duebook.release_resource_name();
create trigger resource_restored before update of trashed_at on duebook.todos for each row
when (old.trashed_at is not null and new.trashed_at is null and old.list_id = new.list_id)
execute function duebook.rename_restored_resource();
