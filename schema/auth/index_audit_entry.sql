-- An entry is about whoever acted, or about the user on whom an administrator acted.
create or replace function duebook.index_audit_entry() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  insert into duebook.auth_log_index (user_id, entry_id)
  select distinct user_id, new.id
  from unnest(array[new.payload ->> 'actor_id', new.payload -> 'traits' ->> 'user_id']) user_id
  where user_id is not null
  on conflict do nothing;
  return null;
end $$;
