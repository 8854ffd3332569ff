-- The caller's devices, without what it takes to reach them.
create or replace function duebook.read_devices(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(json_build_object(
      'id', id, 'session_id', session_id, 'name', name, 'service', service, 'push_key', push_key, 'added_at', added_at,
      'endpoint_hash', encode(sha256(convert_to(endpoint, 'UTF8')), 'hex')) order by added_at), '[]')
    from duebook.devices);
end $$;

grant execute on function duebook.read_devices to authenticated;
