-- A member sees history and trash only from joining on, a deleted list is shared with nobody, and former members keep
-- their names.

alter table duebook.departures rename to tombstones;
alter table duebook.tombstones rename constraint departures_pkey to tombstones_pkey;
alter table duebook.tombstones rename constraint departures_list_id_fkey to tombstones_list_id_fkey;
alter function duebook.note_departure rename to add_tombstone;

alter table duebook.traces rename to former_members;
alter table duebook.former_members rename constraint traces_pkey to former_members_pkey;
alter table duebook.former_members rename constraint traces_list_id_fkey to former_members_list_id_fkey;
alter index duebook.traces_by_list rename to former_members_by_list;
alter table duebook.former_members add is_named boolean not null default false, add membership jsonb;

alter table duebook.invitations drop opened_by;
alter table duebook.profiles add name_key text, add named_at timestamptz, add irreversible_position bigint;
alter table duebook.members add joined_position bigint;
alter table duebook.todos add trashed_position bigint;

update duebook.members m set joined_position = (
  select coalesce(max(position), 0) from duebook.changes where list_id = m.list_id and made_at < m.joined_at)
where role <> 'owner';

alter table duebook.todos disable trigger user;
update duebook.todos t set trashed_position = coalesce((
  select position from duebook.changes where list_id = t.list_id and made_at <= t.trashed_at
  order by made_at desc, position desc limit 1), 0)
where trashed_at is not null;
alter table duebook.todos enable trigger user;

-- The rest of these rows are of people who only opened a link.
update duebook.former_members f set is_named = true
where exists (select from duebook.changes where list_id = f.list_id and author_id = f.user_id)
  or exists (
    select from duebook.comments c join duebook.todos t on t.id = c.todo_id where c.author_id = f.user_id and t.list_id = f.list_id);
