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
