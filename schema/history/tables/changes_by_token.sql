-- The token that made a change, if one did.
alter table duebook.changes add column token_id uuid
  default case when current_setting('duebook.token_access', true) <> '' then current_setting('duebook.credential', true)::uuid end;
