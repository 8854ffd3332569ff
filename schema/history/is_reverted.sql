create or replace function duebook.is_reverted(change text) returns boolean language plpgsql stable set search_path = '' as $$
begin
  return coalesce((select reverts from duebook.changes where undoes = change order by position desc limit 1), false);
end $$;

grant execute on function duebook.is_reverted to authenticated;
