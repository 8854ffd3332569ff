-- The one client at Auth that serves all public clients which say the same of themselves.
-- It belongs to no user: only `find_oauth_client` and `save_shared_oauth_client` reach it.
create table duebook.shared_clients (
  key text primary key,  -- a metadata document's URL, or the digest of a registration
  client_id uuid not null unique references auth.oauth_clients on delete cascade
);
alter table duebook.shared_clients enable row level security;
create policy closed on duebook.shared_clients using (false);
