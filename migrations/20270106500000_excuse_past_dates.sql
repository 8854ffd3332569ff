-- Dates before this upgrade are neither owed nor missed. Nor are those of a pause that is still going on.
with recursive holds (id, until) as (
  select id, case when someday then '3000-01-01' else start end from duebook.todos
  where completed_at is null and (someday or start > current_date)
  union
  select t.id, h.until from holds h join duebook.todos t on t.parent_id = h.id
), pauses as (
  select t.id, least((t.series ->> 'scheduled')::date + 1, current_date) as first,
    case when t.trashed_at is not null or l.archived then '3000-01-01' else coalesce(h.until, current_date) end - 1 as last
  from duebook.todos t join duebook.lists l on l.id = t.list_id
    left join (select id, max(until) as until from holds group by id) h on h.id = t.id
  where t.series is not null and t.completed_at is null
)
update duebook.todos t set excused = array[array[p.first, p.last]] from pauses p where p.id = t.id and p.first <= p.last;
