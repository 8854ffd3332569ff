-- One row, written by `duebook migrate`: the audience that the access token hook grants.
create table duebook.deployment (
  only_row boolean primary key default true check (only_row),
  audience text not null
);

alter table duebook.deployment enable row level security;
create policy auth_reads on duebook.deployment for select to supabase_auth_admin using (true);
grant select on duebook.deployment to supabase_auth_admin;
