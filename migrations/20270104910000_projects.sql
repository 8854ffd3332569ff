-- A list has notes and a start, counts what is done, and lies in a folder of each member's choosing.

alter table duebook.lists
  add notes text, add start date, add someday boolean not null default false, add done_count integer not null default 0;
alter table duebook.members add folder text, add folder_key text collate "C";
grant update (notes, start, someday) on duebook.lists to authenticated;
grant update (folder, folder_key) on duebook.members to authenticated;

update duebook.lists l set done_count = done.count
from (select list_id, count(*) from duebook.todos where isfinite(open_until) and not cancelled group by 1) done
where l.id = done.list_id;
