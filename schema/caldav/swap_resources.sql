-- Two todos exchange their UIDs and names, and the second gets what clients knew of the first.
create or replace function duebook.swap_resources(giver_id text, taker_id text) returns void
language plpgsql set search_path = '' as $$
declare
  giver record;
  taker record;
begin
  select * into giver from duebook.caldav_todos where id = giver_id;
  select * into taker from duebook.caldav_todos where id = taker_id;
  if giver.list_id = taker.list_id then
    perform duebook.name_resource(taker_id, giver.uid, giver.name), duebook.name_resource(giver_id, taker.uid, taker.name);
    delete from duebook.caldav_extras where todo_id = taker_id;
    update duebook.caldav_extras set todo_id = taker_id where todo_id = giver_id;
    delete from duebook.caldav_versions where todo_id = taker_id;
    update duebook.caldav_versions set todo_id = taker_id where todo_id = giver_id;
  end if;
end $$;
