do $$ begin lock table duebook.profiles; end $$;

-- What a script or a CalDAV client signs in with. A token is never edited, and revoking it deletes its row.
create table duebook.personal_tokens (
  id uuid primary key default gen_random_uuid(),
  user_id uuid not null references duebook.profiles on delete cascade,
  name text not null,
  secret_hash bytea not null unique,
  read_only boolean not null,
  list_id text collate "C" references duebook.lists on delete cascade,  -- null for all of the user's lists
  created_at timestamptz not null default now(),
  expires_at timestamptz,
  last_used_at timestamptz
);
create index personal_tokens_by_user on duebook.personal_tokens (user_id);
create index personal_tokens_by_list on duebook.personal_tokens (list_id);
alter table duebook.personal_tokens enable row level security;

-- The session or the personal token that made a change.
alter table duebook.changes add column credential uuid default nullif(current_setting('duebook.credential', true), '')::uuid;
