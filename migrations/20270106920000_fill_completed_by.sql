-- History says who closed the todos of the last 30 days. An undo that closed one again only repeated that.
with closings as (
  select distinct on (t.id) t.id, c.author_id
  from duebook.changes c, jsonb_each(c.after) entry, duebook.todos t
  where c.action = 'edit' and t.id = entry.key and t.completed_at = (entry.value ->> 'completed_at')::timestamptz
  order by t.id, c.position desc
), filled as (
  update duebook.todos t set completed_by = closings.author_id from closings where t.id = closings.id
  returning t.completed_by, t.list_id
)
-- Deleting an account looks for its name only in the lists that it is or was in.
insert into duebook.former_members (user_id, list_id)
select distinct completed_by, list_id from filled
where not exists (select from duebook.members m where (m.user_id, m.list_id) = (filled.completed_by, filled.list_id))
on conflict do nothing;
