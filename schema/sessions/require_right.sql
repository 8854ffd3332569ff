-- Refuses with the code of a message that names the limit.
create or replace function duebook.require_right(wanted text) returns void language plpgsql stable set search_path = '' as $$
begin
  if not duebook.has_right(wanted) then
    raise '%', case wanted when 'write' then 'token_read_only' when 'all_lists' then 'token_one_list' else 'token_not_allowed' end
      using errcode = 'DB422';
  end if;
end $$;

grant execute on function duebook.require_right to authenticated;
