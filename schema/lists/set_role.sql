-- The owner makes a member an editor or a viewer. A new viewer cannot use a link that they have opened to undo that.
create or replace function duebook.set_role(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  member uuid := request ->> 'member_id';
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  update duebook.members set role = request ->> 'role'
  where list_id = list and user_id = member and role <> 'owner' and request ->> 'role' <> 'owner'
    and list in (select duebook.my_list_ids('owner'));
  if not found then
    raise insufficient_privilege;
  end if;
  delete from duebook.invitations
  where list_id = list and member = any (opened_by) and not used and role = 'editor' and request ->> 'role' = 'viewer';
  -- A viewer could neither finish nor release what their agents hold.
  update duebook.todos set claimed_by = null, claimed_user = null, claimed_until = null
  where list_id = list and claimed_until is not null and claimed_user = member and request ->> 'role' = 'viewer';
  return 'null';
end $$;

grant execute on function duebook.set_role to authenticated;
