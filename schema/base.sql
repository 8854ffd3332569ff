-- The schema, which the Data API does not expose, the role that the server logs in as, and the types.

create schema duebook;

-- Roles belong to the whole cluster, so another database may have made this one. `duebook migrate` sets its password.
do $$
begin
  create role duebook_server;
exception when duplicate_object then
  null;
end
$$;

-- NOINHERIT: it has no right to any row until a transaction takes a user's role and claims.
alter role duebook_server login noinherit;
grant authenticated to duebook_server;
grant usage on schema duebook to duebook_server, authenticated, supabase_auth_admin;

-- Set on the role, because a transaction pooler keeps neither start-up options nor session settings.
alter role duebook_server set statement_timeout = '10s';
alter role duebook_server set lock_timeout = '5s';
alter role duebook_server set idle_in_transaction_session_timeout = '30s';
alter role duebook_server set timezone = 'UTC';
alter role duebook_server set jit = off;
-- Every statement is written for an index, and a kept plan must not remember that a table was once small.
alter role duebook_server set plan_cache_mode = force_generic_plan;
alter role duebook_server set enable_seqscan = off;

-- `none` is never stored: it is where a missing priority sorts.
create type duebook.priority as enum ('high', 'medium', 'low', 'none');

-- Orders todos and changes as they were made, and gives revisions.
create sequence duebook.positions;
grant usage on sequence duebook.positions to authenticated;

-- Where a filter looks: which lists, and which range of `open_until`. `lists` is all of the caller's, as JSON.
create type duebook.todo_scope as (
  list_ids text[], open_from timestamptz, open_to timestamptz, open_count bigint, lists json);

-- `places` is where each todo stands in the plan's order. `last_completion` is the latest that counted for the order.
create type duebook.todo_page as (total bigint, ids text[], places json, last_completion timestamptz);
