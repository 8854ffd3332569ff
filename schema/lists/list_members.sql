-- Who else is in one of my lists. Their profiles and memberships are otherwise hidden.
create or replace function duebook.list_members(list text) returns json
language plpgsql stable security definer set search_path = '' as $$
begin
  return (
    select json_agg(json_build_object('user_id', m.user_id, 'name', p.display_name, 'role', m.role) order by m.joined_at)
    from duebook.members m join duebook.profiles p using (user_id)
    where m.list_id = list and exists (select from duebook.members where list_id = list and user_id = duebook.me()));
end $$;

grant execute on function duebook.list_members to authenticated;
