-- Auth deletes the request once its code is exchanged, so a refresh finds the access token hook's decision here.
create table duebook.session_audiences (
  session_id uuid primary key references auth.sessions on delete cascade,
  audience text not null,
  last_used_at timestamptz default now()  -- kept to within five minutes by `live_session`
);

alter table duebook.session_audiences enable row level security;
create policy auth_reads on duebook.session_audiences for select to supabase_auth_admin using (true);
create policy auth_records on duebook.session_audiences for insert to supabase_auth_admin
  with check (audience = (select audience from duebook.deployment));
grant select, insert on duebook.session_audiences to supabase_auth_admin;
