-- The session or the personal token that made a change.
alter table duebook.changes add column credential uuid default nullif(current_setting('duebook.credential', true), '')::uuid;
