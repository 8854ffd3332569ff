-- Fails unless the last migration applied is the server's last. The login role may not read the ledger itself.
create or replace function duebook.require_schema(wanted text) returns void
language plpgsql security definer set search_path = '' as $$
begin
  -- A migration starts by locking this table, so none can commit between this check and the statement's work.
  lock table duebook.profiles in access share mode;
  if wanted is distinct from (select max(version) from supabase_migrations.schema_migrations) then
    raise 'The schema is of another version.' using errcode = 'DB503';
  end if;
end $$;

grant execute on function duebook.require_schema to duebook_server;
