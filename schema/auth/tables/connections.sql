-- One press of Allow or Deny, and the Auth session that came of an Allow.
create table duebook.connections (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references auth.users on delete cascade,
  request_id uuid not null,  -- from the consent page's address
  client_name text not null,  -- as the consent page showed it
  redirect_uri text not null,  -- where the code was sent, with its port
  allowed_at timestamptz not null default now(),
  authorization_id text not null,  -- Auth's request, which it deletes at the exchange
  code_hash text unique,  -- until the code is exchanged or withdrawn
  session_id uuid unique references auth.sessions on delete set null,
  unique (user_id, request_id)
);
alter table duebook.connections enable row level security;
create policy own on duebook.connections to authenticated using (user_id = (select duebook.me()));
grant select, insert, delete on duebook.connections to authenticated;
