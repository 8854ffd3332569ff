create or replace function duebook.read_lists(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select json_agg(counted) from (
      select l.*, case when request ? 'count_open' then
        (select count(*) from duebook.todos t where t.list_id = l.id and t.open_until = 'infinity') end as open
      from duebook.my_lists l) counted);
end $$;

grant execute on function duebook.read_lists to authenticated;
