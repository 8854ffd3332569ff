-- The next `limit` time entries of the caller's lists, by day, `after` a day and a position.
create or replace function duebook.read_time_entries(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return json_build_object('lists', duebook.read_my_lists('{}'), 'entries', array(
    select to_json(e) from duebook.time_entries e
    where list_id = any (array(select duebook.my_list_ids('viewer')))
      and (day, position) > ((request #>> '{after,0}')::date, (request #>> '{after,1}')::bigint)
    order by day, position limit (request -> 'limit')::integer));
end $$;

grant execute on function duebook.read_time_entries to authenticated;
