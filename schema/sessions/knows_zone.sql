-- The server's zone rules may be newer than the database's.
create or replace function duebook.knows_zone(zone text) returns boolean language plpgsql stable strict set search_path = '' as $$
begin
  return now() at time zone zone is not null;
exception when invalid_parameter_value then
  return false;
end $$;

grant execute on function duebook.knows_zone to duebook_server, authenticated;
