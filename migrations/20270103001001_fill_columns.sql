-- Gives what is already stored its values for the new columns. Reads go on, and so do writes to other todos.
-- The values are worked out first, which locks no row. Each is then written once, some 20,000 a second.

alter table duebook.lists validate constraint inbox_stays_private;
alter table duebook.todos validate constraint consistent;

-- Each step along a chain must be a look-up: a plan that scans a table a step is quadratic in the chain's length.
-- `offset 0` keeps the planner from turning the look-up into such a join.
create temporary table links on commit drop as
select distinct on (t.next_id) t.id, t.next_id,  -- one way into each todo, so that no walk can circle
  (t.completed_at at time zone zone)::date <= coalesce(t.due_on, (t.due_at at time zone zone)::date, 'infinity') as on_time
from duebook.todos t
left join duebook.members m on m.list_id = t.list_id and m.role = 'owner'
left join duebook.profiles p on p.user_id = m.user_id,
coalesce(t.series ->> 'zone', p.timezone, 'UTC') zone
where t.next_id is not null;
create index on links (id);
analyze links;

-- Each later occurrence, with its series' first and its streak.
create temporary table occurrences on commit drop as
with recursive chain as (
  select id as first_id, id, 0 as streak from links l where not exists (select from links where next_id = l.id)
  union all
  select first_id, next_id, case when on_time then streak + 1 else 0 end
  from chain, lateral (select next_id, on_time from links where id = chain.id offset 0) link
)
select * from chain where id <> first_id;

-- What a completion made belongs to whoever began the series, and so do the subtasks that came back with it.
create temporary table made on commit drop as
select t.id, t.parent_id, t.list_id, coalesce(first.added_by, parent.added_by) as began_by
from duebook.todos t
left join occurrences o on o.id = t.id
left join duebook.todos first on first.id = o.first_id
left join duebook.todos parent on parent.id = t.parent_id
where t.added_by is null;
create index on made (parent_id) where began_by is null;
analyze made, occurrences;

create temporary table filled on commit drop as
with recursive owned as (
  select id, began_by from made where began_by is not null
  union all
  select subtask.id, owned.began_by
  from owned, lateral (select id from made where parent_id = owned.id and began_by is null offset 0) subtask
), owners as (
  -- What is left is the list's owner's.
  select made.id, coalesce(owned.began_by, m.user_id) as began_by
  from made left join owned using (id) left join duebook.members m on m.list_id = made.list_id and m.role = 'owner'
), edited as (
  select key collate "C" as id, max(made_at) as changed_at from duebook.changes, jsonb_object_keys(before) key group by 1
), typographic as (
  select id from duebook.todos where search ~ '[‘‚‛“”„‟«»—―]' or (tag_keys <> '{}' and tag_keys::text ~ '[‐‑‒–]')
)
select id, began_by, coalesce(streak, 0) as streak, changed_at
from owners full join occurrences using (id) full join edited using (id) full join typographic using (id);
analyze filled;

do $$
declare
  marks constant text := '‘‚‛“”„‟«»‐‑‒–—―';
  plain constant text := $plain$'''""""""------$plain$;
  is_open boolean;
  list duebook.lists;
begin
  -- Open todos last, so that the rows that people are changing are held for the shortest time.
  foreach is_open in array array[false, true] loop
    -- Keys now hold plain punctuation for typographic, and `search` holds no dashes.
    update duebook.todos t set began_by = f.began_by, streak = f.streak, changed_at = f.changed_at,
      search = translate(search, marks, rtrim(plain, '-')),
      tag_keys = array(select translate(key, marks, plain) from unnest(tag_keys) key)
    from filled f where t.id = f.id and (t.open_until = 'infinity') = is_open;
  end loop;

  for list in
    update duebook.lists set name_key = translate(name_key, marks, plain)
    where name_key <> translate(name_key, marks, plain) returning *
  loop
    -- "A–B" and "A-B" were two names and are now one, so this list may need a number.
    update duebook.members m set (name, name_key) = (select * from duebook.distinct_name(m.user_id, list))
    where m.list_id = list.id;
  end loop;
end
$$;
