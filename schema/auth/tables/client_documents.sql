-- The last good copy of each OAuth client's metadata document. It belongs to no user.
create table duebook.client_documents (
  url text primary key,
  body text not null,
  fetched_at timestamptz not null default now()
);
alter table duebook.client_documents enable row level security;
create policy closed on duebook.client_documents using (false);
