-- Makes one of the caller's browser sessions a device. Whoever had that browser's endpoint before no longer does.
create or replace function duebook.save_device(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  device duebook.devices := jsonb_populate_record(null::duebook.devices, request);
begin
  if not duebook.is_browser_session(device.session_id, duebook.me()) then
    raise insufficient_privilege;
  end if;
  device.id := gen_random_uuid();
  device.user_id := duebook.me();
  device.added_at := duebook.writer_clock();
  delete from duebook.devices where session_id = device.session_id or endpoint = device.endpoint;
  if (select count(*) from duebook.devices where user_id = device.user_id) >= (request -> 'most')::integer then
    return 'false';
  end if;
  insert into duebook.devices select (device).*;
  return 'true';
end $$;

grant execute on function duebook.save_device to authenticated;
