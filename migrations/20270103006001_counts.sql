-- Starts what the triggers keep from now on. Reads and writes go on meanwhile.

insert into duebook.traces (user_id, list_id)
select user_id, list_id from (
  select unnest(array[added_by, began_by, floating_for]) as user_id, list_id
  from (select distinct added_by, began_by, floating_for, list_id from duebook.todos) todos
  union
  select author_id, list_id from duebook.changes
  union
  select (assignee #>> '{}')::uuid, list_id
  from duebook.changes, jsonb_path_query(jsonb_build_array(before, after), '$[*].*.assignee_id') assignee
  except
  select user_id, list_id from duebook.members
) named
where user_id is not null and exists (select from duebook.lists where id = list_id for key share)
on conflict do nothing;

-- The triggers already move each count with its todos. So what it lacks in one snapshot it still lacks later, and
-- writers need not wait for the counting.
with lacking as (
  select array_agg(id) as ids, array_agg(counted.open - open_count) as amounts
  from duebook.lists l,
  lateral (select count(*) as open from duebook.todos where list_id = l.id and open_until = 'infinity') counted
  where counted.open <> open_count
)
update duebook.lists l set open_count = open_count + list.amount
from lacking, unnest(ids, amounts) list(id, amount) where l.id = list.id;
