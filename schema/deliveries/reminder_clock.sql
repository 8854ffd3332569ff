-- A server's clock, but never much ahead of the database's. So a replica with a wrong clock rings, drops and deletes
-- nothing early. Tests, which travel in time, widen the tolerance on their own databases.
create or replace function duebook.reminder_clock(claimed timestamptz) returns timestamptz
language plpgsql stable set search_path = '' as $$
begin
  return least(claimed, now() + coalesce(nullif(current_setting('duebook_clock.tolerance', true), ''), '10 seconds')::interval);
end $$;
