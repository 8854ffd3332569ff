-- One press of Allow, and the Auth session that came of it.
-- It has no policy or grant: it means nothing without Auth's tables, so only the functions that join them reach it.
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

-- A code that was allowed under the old password dies with it.
create trigger duebook_withdraw_codes after update on auth.users
for each row when (new.encrypted_password is distinct from old.encrypted_password)
execute function duebook.withdraw_codes();
