-- The members of one of my lists, and its former ones. Their profiles and memberships are otherwise hidden.
-- A deleted list's members are those whom undo would bring back.
create or replace function duebook.list_members(list text, out members json, out former_members json)
language plpgsql stable security definer set search_path = '' as $$
begin
  select json_agg(json_build_object('user_id', user_id, 'name', name, 'role', role) order by joined_at) filter (where role is not null),
    json_object_agg(user_id, name) filter (where role is null)
  into members, former_members
  from duebook.member_names(list) where exists (select from duebook.members where list_id = list and user_id = duebook.me())
    and coalesce(list = nullif(current_setting('duebook.token_list', true), ''), true);
end $$;

grant execute on function duebook.list_members to authenticated;
