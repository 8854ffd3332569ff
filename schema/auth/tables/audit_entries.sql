-- Whom each entry of Auth's audit log is about, so that deleting an account need not read the whole log.
-- Only the triggers in auth_triggers.sql use it.
create table duebook.audit_entries (
  user_id text,
  entry_id uuid,
  primary key (user_id, entry_id)
);

alter table duebook.audit_entries enable row level security;
create policy closed on duebook.audit_entries using (false);
