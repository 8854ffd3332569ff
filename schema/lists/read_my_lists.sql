create or replace function duebook.read_my_lists(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (select json_agg(l) from duebook.my_lists l);
end $$;

grant execute on function duebook.read_my_lists to authenticated;
