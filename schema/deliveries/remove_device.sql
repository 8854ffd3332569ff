-- Row-level security keeps it to the caller's own.
create or replace function duebook.remove_device(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.devices where user_id = duebook.me() and id::text = request ->> 'id';
  return 'null';
end $$;

grant execute on function duebook.remove_device to authenticated;
