create table duebook.lists (
  id text collate "C" primary key,
  name text not null,
  name_key text collate "C" not null,  -- the name without case and accents; the server folds all keys
  inbox boolean not null default false,
  archived boolean not null default false,
  shared boolean not null default false,  -- from the first invitation on
  deleted_at timestamptz,
  sections text[] not null default '{}',  -- in order; a todo names one by its very spelling
  notes text,
  start date,  -- until then, or with `someday`, it is on hold as if it were its todos' parent
  someday boolean not null default false,
  -- Triggers keep these three, so that no writer can forget them.
  open_count integer not null default 0,
  done_count integer not null default 0,
  revision bigint not null default 0,  -- rises with every change to the list, its todos, members or invitations
  forgotten_revision bigint not null default 0,  -- tombstones up to this one have been purged
  constraint inbox_stays_private check (not (inbox and (shared or archived or deleted_at is not null)))
);

create trigger check_owner before update on duebook.lists for each row
when ((old.name, old.name_key, old.archived, old.deleted_at, old.start, old.someday)
  is distinct from (new.name, new.name_key, new.archived, new.deleted_at, new.start, new.someday))
execute function duebook.check_list_owner();

create trigger raise_revision before update of name, archived, shared, deleted_at, sections, notes, start, someday on duebook.lists
for each row execute function duebook.raise_own_revision();

create trigger rename_for_members after update on duebook.lists for each row
when (new.name <> old.name or (old.deleted_at is not null and new.deleted_at is null))
execute function duebook.rename_for_members();

create trigger follow_deletion after update of deleted_at on duebook.lists for each row
when ((old.deleted_at is null) <> (new.deleted_at is null)) execute function duebook.suspend_or_restore_members();

alter table duebook.lists enable row level security;
create policy members_read on duebook.lists for select to authenticated
  using (id = any (array(select duebook.my_list_ids('viewer'))));
create policy writers_update on duebook.lists for update to authenticated
  using (id = any (array(select duebook.my_list_ids('editor'))));
grant select, update (name, name_key, archived, deleted_at, sections, notes, start, someday) on duebook.lists to authenticated;
