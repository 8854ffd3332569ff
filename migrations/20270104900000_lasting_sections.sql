-- A list keeps its sections, in order. It starts with those that a todo outside the trash names.

alter table duebook.lists add sections text[] not null default '{}';
alter table duebook.todos disable trigger user;
alter table duebook.changes disable trigger user;

with named as (
  select list_id, section_key, min(section) as name, min(section_rank) as rank from duebook.todos
  where section is not null and trashed_at is null group by 1, 2
), respelled as (
  update duebook.todos t set section = named.name from named
  where (t.list_id, t.section_key) = (named.list_id, named.section_key) and t.section <> named.name
)
update duebook.lists l set sections = in_order.names
from (select list_id, array_agg(name order by rank, name) as names from named group by 1) in_order where l.id = in_order.list_id;

update duebook.changes set
  before = (select coalesce(jsonb_object_agg(key, value - 'section_rank'), '{}') from jsonb_each(before)),
  after = (select coalesce(jsonb_object_agg(key, value - 'section_rank'), '{}') from jsonb_each(after))
where jsonb_path_exists(before, '$.*.section_rank') or jsonb_path_exists(after, '$.*.section_rank');

alter table duebook.todos enable trigger user;
alter table duebook.changes enable trigger user;
alter table duebook.todos drop section_rank;
