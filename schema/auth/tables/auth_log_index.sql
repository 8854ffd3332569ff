-- Whom each entry of Auth's audit log is about, so that deleting an account need not read the whole log.
-- Only the triggers in auth_triggers.sql use it.
create table duebook.auth_log_index (
  user_id text,
  entry_id uuid,
  primary key (user_id, entry_id)
);

alter table duebook.auth_log_index enable row level security;
create policy closed on duebook.auth_log_index using (false);
