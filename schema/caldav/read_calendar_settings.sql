create or replace function duebook.read_calendar_settings(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
begin
  return (select coalesce(json_object_agg(list_id, c), '{}') from duebook.caldav_calendars c);
end $$;

grant execute on function duebook.read_calendar_settings to authenticated;
