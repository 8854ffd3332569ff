-- Keeps a link to the occurrence that it stands for now, so that pressing Done twice settles only one.
create or replace function duebook.pin_reminder_link(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.reminder_links k set (todo_id, occurrence, follows_series) = (live.todo_id, live.occurrence, false)
  from duebook.live_reminder_link(request ->> 'secret_hash', (request ->> 'now')::timestamptz) live
  where k.secret_hash = decode(request ->> 'secret_hash', 'hex') and k.follows_series;
  return 'null';
end $$;

grant execute on function duebook.pin_reminder_link to duebook_server;
