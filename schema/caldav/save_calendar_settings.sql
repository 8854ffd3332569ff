-- A name that an archived or deleted list had passes to this one.
create or replace function duebook.save_calendar_settings(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.caldav_calendars set name = null where name = request -> 'settings' ->> 'name' and list_id <> request ->> 'list_id';
  insert into duebook.caldav_calendars
  values (duebook.me(), request ->> 'list_id', request -> 'settings' ->> 'name', request -> 'settings' -> 'properties')
  on conflict (user_id, list_id) do update set name = excluded.name, properties = excluded.properties;
  return 'null';
end $$;

grant execute on function duebook.save_calendar_settings to authenticated;
