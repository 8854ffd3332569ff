-- Editors arrange a list's sections, and each member mutes a list for themselves.

drop policy owner_updates on duebook.lists;
create policy writers_update on duebook.lists for update to authenticated
  using (id = any (array(select duebook.my_list_ids('editor'))));
grant update (sections) on duebook.lists to authenticated;

create trigger check_owner before update on duebook.lists for each row
when ((old.name, old.name_key, old.archived, old.deleted_at, old.start, old.someday)
  is distinct from (new.name, new.name_key, new.archived, new.deleted_at, new.start, new.someday))
execute function duebook.check_list_owner();

create or replace trigger raise_revision before update of name, archived, shared, deleted_at, sections, notes, start, someday on duebook.lists
for each row execute function duebook.raise_own_revision();

create policy own_updates on duebook.members for update to authenticated using (user_id = (select duebook.me()));
grant update (muted) on duebook.members to authenticated;
