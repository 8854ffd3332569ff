-- Starts what the triggers keep from now on. Reads go on; writes wait while the todos are counted.

lock table duebook.todos in share mode;

update duebook.lists l
set open_count = (select count(*) from duebook.todos where list_id = l.id and open_until = 'infinity');

insert into duebook.traces (user_id, list_id)
select user_id, list_id from (
  select unnest(array[added_by, began_by, floating_for]) as user_id, list_id from duebook.todos
  union
  select author_id, list_id from duebook.changes
  union
  select (entry.value ->> 'assignee_id')::uuid, list_id
  from duebook.changes, lateral (select value from jsonb_each(before) union all select value from jsonb_each(after)) entry
) named
where user_id is not null
except
select user_id, list_id from duebook.members
on conflict do nothing;
