-- The request is db/caldav.py's `SavedResource`, and has extras.
create or replace function duebook.save_extras(request jsonb) returns void language plpgsql set search_path = '' as $$
begin
  insert into duebook.caldav_extras values (request ->> 'todo_id', duebook.me(), request -> 'extras')
  on conflict (todo_id, user_id) do update set items = excluded.items;
  if request ->> 'most_bytes' is not null then
    perform duebook.check_quota(jsonb_build_object('bytes', request -> 'most_bytes'));
  end if;
end $$;

grant execute on function duebook.save_extras to authenticated;
