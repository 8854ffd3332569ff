create table duebook.invitations (
  secret_hash bytea primary key,
  list_id text collate "C" not null references duebook.lists on delete cascade,
  role text not null check (role in ('editor', 'viewer')),
  expires_at timestamptz not null,
  used boolean not null default false
);
create index invitations_by_list on duebook.invitations (list_id);

create trigger raise_revision after insert or update of used or delete on duebook.invitations
for each row execute function duebook.raise_list_revision();

alter table duebook.invitations enable row level security;
create policy owner_reads on duebook.invitations for select to authenticated
  using (list_id = any (array(select duebook.my_list_ids('owner'))));
grant select on duebook.invitations to authenticated;
