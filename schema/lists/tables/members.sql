-- Who is in which list. All other policies hang on this table, through my_list_ids.
create table duebook.members (
  user_id uuid references duebook.profiles on delete cascade,
  list_id text collate "C" references duebook.lists on delete cascade,
  role text not null check (role in ('owner', 'editor', 'viewer')),
  name text not null,  -- the list's name, made distinct within this member's account
  name_key text collate "C" not null,
  joined_at timestamptz not null default clock_timestamp(),
  joined_position bigint,  -- history and trash from before this are hidden from them; null for whoever made the list
  muted boolean not null default false,  -- stops the list's notices, but not reminders, assignments or mentions
  folder text,
  folder_key text collate "C",
  primary key (user_id, list_id)
);
create index members_by_list on duebook.members (list_id);

create trigger raise_revision after insert or update or delete on duebook.members
for each row execute function duebook.raise_list_revision();

alter table duebook.members enable row level security;
create policy own on duebook.members for select to authenticated using (user_id = (select duebook.me()));
grant select on duebook.members to authenticated;
create policy own_updates on duebook.members for update to authenticated using (user_id = (select duebook.me()));
grant update (muted, folder, folder_key) on duebook.members to authenticated;
