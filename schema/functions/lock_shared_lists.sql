-- A change holds its user's lock (see `enter`), then those of their shared lists in a fixed order: no deadlocks.
-- A change that only adds names the lists it adds to, so that a long import holds up nobody else.
create or replace function duebook.lock_shared_lists(only_keys jsonb) returns void language plpgsql set search_path = '' as $$
begin
  perform pg_advisory_xact_lock(hashtextextended('duebook list ' || id, 0))
  from (
    select id from duebook.my_lists
    where shared and role <> 'viewer' and (only_keys is null or only_keys ? name_key) order by id) ordered;
end $$;

grant execute on function duebook.lock_shared_lists to authenticated;
