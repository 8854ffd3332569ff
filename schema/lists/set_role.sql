-- The owner makes a member an editor or a viewer. The latter ends the unused links that would make them an editor
-- again. Returns how many it ended.
create or replace function duebook.set_role(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  member uuid := request ->> 'member_id';
  wanted text := request ->> 'role';
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  if wanted = 'owner' or not exists (
    select from duebook.members
    where list_id = list and user_id = member and role <> 'owner' and list in (select duebook.my_list_ids('owner')))
  then
    raise insufficient_privilege;
  end if;
  perform duebook.mark_irreversible();
  update duebook.members set role = wanted where list_id = list and user_id = member and role <> wanted;
  if not found or wanted = 'editor' then
    return '0';
  end if;
  perform duebook.release_todos(list, member);
  return duebook.cancel_invitations(jsonb_build_object('list_id', list, 'role', 'editor'));
end $$;

grant execute on function duebook.set_role to authenticated;
