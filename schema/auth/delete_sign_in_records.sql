-- What Auth keeps of a deleted user: its audit log, with their address, and sign-ins that they never finished.
create or replace function duebook.delete_sign_in_records() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  entries uuid[];
begin
  with noted as (delete from duebook.auth_log_index where user_id = old.id::text returning entry_id)
  select array_agg(entry_id) into entries from noted;
  if entries is not null then
    delete from auth.audit_log_entries where id = any (entries);
  end if;
  delete from auth.flow_state where user_id = old.id;
  return null;
end $$;
