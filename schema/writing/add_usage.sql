-- Adds to what a user stores in a list, or with negative amounts takes off.
create or replace function duebook.add_usage(who uuid, list text, more_todos bigint, more_bytes bigint) returns void
language plpgsql set search_path = '' as $$
begin
  update duebook.usage set todos = todos + more_todos, bytes = bytes + more_bytes where user_id = who and list_id = list;
  if not found and who is not null then
    insert into duebook.usage as u values (who, list, more_todos, more_bytes)
    on conflict (user_id, list_id) do update set todos = u.todos + more_todos, bytes = u.bytes + more_bytes;
  end if;
end $$;
