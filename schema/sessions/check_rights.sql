-- Requires the rights that the trigger names. What follows from an allowed change, as when deleting a list ends its
-- invitations, is written by another trigger, and passes.
create or replace function duebook.check_rights() returns trigger language plpgsql set search_path = '' as $$
begin
  if pg_trigger_depth() = 1 then
    perform duebook.require_right(wanted) from unnest(tg_argv) wanted;
  end if;
  return null;
end $$;
