-- Assistants connect through Duebook's own OAuth endpoints, which keep these beside Auth's tables.

create table duebook.shared_clients (
  key text primary key,
  client_id uuid not null unique references auth.oauth_clients on delete cascade
);
alter table duebook.shared_clients enable row level security;
create policy closed on duebook.shared_clients using (false);

create table duebook.connections (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references auth.users on delete cascade,
  request_id uuid not null,
  client_name text not null,
  redirect_uri text not null,
  allowed_at timestamptz not null default now(),
  authorization_id text not null,
  code_hash text unique,
  session_id uuid unique references auth.sessions on delete set null,
  unique (user_id, request_id)
);
alter table duebook.connections enable row level security;
create policy own on duebook.connections to authenticated using (user_id = (select duebook.me()));
grant select, insert, delete on duebook.connections to authenticated;

-- In two steps, so that older sessions do not claim to have been used today.
alter table duebook.session_audiences add column last_used_at timestamptz;
alter table duebook.session_audiences alter column last_used_at set default now();
