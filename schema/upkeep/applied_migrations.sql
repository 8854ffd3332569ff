-- For `serve` to check. The ledger is kept by `duebook migrate` and by the Supabase CLI, and the login role may not read it.
create or replace function duebook.applied_migrations() returns setof text
language plpgsql stable security definer set search_path = '' as $$
begin
  return query select version from supabase_migrations.schema_migrations;
end $$;

grant execute on function duebook.applied_migrations to duebook_server;
