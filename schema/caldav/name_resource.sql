create or replace function duebook.name_resource(id text, new_uid text, new_name text) returns void
language plpgsql set search_path = '' as $$
begin
  insert into duebook.caldav_resources values (id, new_uid, new_name)
  on conflict (todo_id) do update set uid = new_uid, name = new_name;
end $$;

grant execute on function duebook.name_resource to authenticated;
