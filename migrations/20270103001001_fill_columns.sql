-- Gives what is already stored its values for the new columns. Reads and other rows' writes go on meanwhile.

alter table duebook.lists validate constraint inbox_stays_private;
alter table duebook.todos validate constraint consistent;

-- Who began each series, and each occurrence's streak, along the chain of occurrences.
with recursive chain as (
  select id, next_id, added_by as began_by, 0 as streak from duebook.todos t
  where next_id is not null and not exists (select from duebook.todos where next_id = t.id)
  union all
  select next.id, next.next_id, chain.began_by,
    case when (done.completed_at at time zone z.zone)::date <= coalesce(done.due_on, (done.due_at at time zone z.zone)::date)
      then chain.streak + 1 else 0 end
  from chain
  join duebook.todos done on done.id = chain.id
  join duebook.todos next on next.id = chain.next_id,
  lateral (select coalesce((select timezone from duebook.profiles where user_id = chain.began_by), 'UTC') as zone) z
)
update duebook.todos t set began_by = chain.began_by, streak = chain.streak
from chain where t.id = chain.id and t.added_by is null;

-- The subtasks that came back with an occurrence are its series' too. What is left is the list's owner's.
with recursive owned as (
  select id, coalesce(added_by, began_by) as owner_id from duebook.todos where coalesce(added_by, began_by) is not null
  union all
  select t.id, owned.owner_id from owned join duebook.todos t on t.parent_id = owned.id
  where t.added_by is null and t.began_by is null
)
update duebook.todos t set began_by = owned.owner_id
from owned where t.id = owned.id and t.added_by is null and t.began_by is null;
update duebook.todos t set began_by = m.user_id
from duebook.members m where m.list_id = t.list_id and m.role = 'owner' and t.added_by is null and t.began_by is null;

update duebook.todos t set changed_at = edited.made_at
from (
  select key as id, max(made_at) as made_at from duebook.changes, jsonb_object_keys(before) key group by 1) edited
where t.id = edited.id;

-- Keys now hold plain punctuation for typographic.
update duebook.todos
set search = translate(search, '‘‚‛“”„‟«»—―', '''''''""""""'),
  tag_keys = array(select translate(key, '‘‚‛“”„‟«»‐‑‒–—―', '''''''""""""------') from unnest(tag_keys) key)
where search ~ '[‘‚‛“”„‟«»—―]' or tag_keys::text ~ '[‐‑‒–]';
update duebook.lists set name_key = translate(name_key, '‘‚‛“”„‟«»‐‑‒–—―', '''''''""""""------') where name_key ~ '[‘‚‛“”„‟«»‐‑‒–—―]';
update duebook.members set name_key = translate(name_key, '‘‚‛“”„‟«»‐‑‒–—―', '''''''""""""------') where name_key ~ '[‘‚‛“”„‟«»‐‑‒–—―]';
