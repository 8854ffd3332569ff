-- The time logged on todos outside the trash. `offset 0` starts from the few todos that have any, which an index knows.
create or replace view duebook.time_entries with (security_invoker) as
select t.list_id, t.title, t.section, t.tags, c.author_id, c.day, c.minutes, c.text, c.position
from duebook.todos t, lateral (select * from duebook.comments where todo_id = t.id and minutes is not null offset 0) c
where t.spent is not null and t.open_until > '-infinity';

grant select on duebook.time_entries to authenticated;
