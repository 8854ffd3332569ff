-- Every policy names the caller, through my_list_ids. Triggers keep revisions, counts and tombstones.

-- Every call starts at this table, so none now holds one of the others while it waits for the next.
-- In a block, as the Supabase CLI sends no BEGIN.
do $$ begin lock table duebook.profiles; end $$;

alter policy members_read on duebook.lists using (id = any (array(select duebook.my_list_ids('viewer'))));
alter policy owner_updates on duebook.lists using (not inbox and id = any (array(select duebook.my_list_ids('owner'))));
alter policy owner_reads on duebook.invitations using (list_id = any (array(select duebook.my_list_ids('owner'))));
alter policy members_read on duebook.todos using (list_id in (select duebook.my_list_ids('viewer')));
alter policy writers_insert on duebook.todos with check (list_id in (select duebook.my_list_ids('editor')));
alter policy writers_update on duebook.todos using (list_id in (select duebook.my_list_ids('editor')));
alter policy writers_delete on duebook.todos using (list_id in (select duebook.my_list_ids('editor')));
alter policy members_read on duebook.changes using (list_id = any (array(select duebook.my_list_ids('viewer'))));
alter policy writers_insert on duebook.changes
  with check (author_id = (select duebook.me()) and list_id = any (array(select duebook.my_list_ids('editor'))));

create policy members_read on duebook.comments for select to authenticated
  using ((select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('viewer')));
create policy writers_insert on duebook.comments for insert to authenticated
  with check (author_id = (select duebook.me())
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
create policy author_deletes on duebook.comments for delete to authenticated
  using (author_id = (select duebook.me())
    and (select list_id from duebook.todos where id = todo_id) in (select duebook.my_list_ids('editor')));
grant select, insert, delete on duebook.comments to authenticated;

create policy members_read on duebook.departures for select to authenticated
  using (list_id in (select duebook.my_list_ids('viewer')));
grant select on duebook.departures to authenticated;

create trigger raise_revision before update of name, archived, shared, deleted_at on duebook.lists
for each row execute function duebook.raise_own_revision();
create trigger raise_revision after insert or update or delete on duebook.members
for each row execute function duebook.raise_list_revision();
create trigger raise_revision after insert or update of used or delete on duebook.invitations
for each row execute function duebook.raise_list_revision();

create trigger raise_revision before update on duebook.todos
for each row execute function duebook.raise_own_revision();
create trigger count_added after insert on duebook.todos referencing new table as new_todos
for each statement execute function duebook.count_todos();
create trigger count_changed after update on duebook.todos referencing old table as old_todos new table as new_todos
for each statement execute function duebook.count_todos();
create trigger count_removed after delete on duebook.todos referencing old table as old_todos
for each statement execute function duebook.count_todos();
create trigger note_move after update on duebook.todos for each row when (old.list_id <> new.list_id)
execute function duebook.note_departure();
create trigger note_removal after delete on duebook.todos for each row execute function duebook.note_departure();

create trigger count_added after insert on duebook.comments referencing new table as comments
for each statement execute function duebook.count_comments();
create trigger count_removed after delete on duebook.comments referencing old table as comments
for each statement execute function duebook.count_comments();
