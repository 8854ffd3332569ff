-- These rows go wherever their todo goes, so its list decides.
create policy members_read on duebook.caldav_resources for select to authenticated
  using ((select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('viewer')));
create policy writers_insert on duebook.caldav_resources for insert to authenticated
  with check ((select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
create policy writers_update on duebook.caldav_resources for update to authenticated
  using ((select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
grant select, insert, update on duebook.caldav_resources to authenticated;

-- `is true` has a row found by its todo, and never by reading all of a user's or a token's.
create policy own_read on duebook.caldav_extras for select to authenticated
  using ((user_id = (select duebook.me())) is true and (select true from duebook.todos where id = todo_id));
create policy own_inserts on duebook.caldav_extras for insert to authenticated
  with check (user_id = (select duebook.me())
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
create policy own_updates on duebook.caldav_extras for update to authenticated
  using ((user_id = (select duebook.me())) is true
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
create policy own_deletes on duebook.caldav_extras for delete to authenticated
  using ((user_id = (select duebook.me())) is true
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
grant select, insert, update, delete on duebook.caldav_extras to authenticated;

create policy own on duebook.caldav_versions to authenticated
  using ((token_id = (select nullif(current_setting('duebook.credential', true), '')::uuid)) is true
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
grant select, insert, update on duebook.caldav_versions to authenticated;

create policy own on duebook.caldav_calendars to authenticated
  using (user_id = (select duebook.me()) and list_id in (select duebook.my_list_ids('viewer')))
  with check (user_id = (select duebook.me()) and list_id in (select duebook.my_list_ids('viewer'))
    and (select duebook.has_right('write')));
grant select, insert, update on duebook.caldav_calendars to authenticated;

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
