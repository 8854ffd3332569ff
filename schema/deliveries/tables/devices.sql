-- A browser that has allowed Web Push. It ends with the session that allowed it.
create table duebook.devices (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references duebook.profiles on delete cascade,
  session_id uuid not null unique references auth.sessions on delete cascade,
  name text not null,
  service text not null,  -- the entry of the allow-list that the endpoint matched
  endpoint text collate "C" not null unique,
  public_key text not null,
  auth_secret text not null,  -- RFC 8291 encrypts with it, so it cannot be hashed
  push_key text not null,  -- the server's public VAPID key, to which the subscription is bound; empty once the service has ended it
  added_at timestamptz not null
);
create index devices_by_user on duebook.devices (user_id);

create trigger copy_push_keys_to_profile after insert or update or delete on duebook.devices for each row
  execute function duebook.copy_push_keys_to_profile();

alter table duebook.devices enable row level security;

create policy own on duebook.devices to authenticated using (user_id = (select duebook.me()));

grant select, delete on duebook.devices to authenticated;
