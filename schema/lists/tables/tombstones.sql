-- The todos that left a list, for another or for good. They are kept for 30 days.
create table duebook.tombstones (
  list_id text collate "C" references duebook.lists on delete cascade,
  revision bigint default nextval('duebook.positions'),
  todo_id text collate "C" not null,
  left_at timestamptz not null default now(),
  primary key (list_id, revision)
);

alter table duebook.tombstones enable row level security;
create policy members_read on duebook.tombstones for select to authenticated
  using (list_id in (select duebook.my_list_ids('viewer')));
grant select on duebook.tombstones to authenticated;
