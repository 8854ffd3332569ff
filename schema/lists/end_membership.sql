-- The owner removes anyone else; anyone else removes themselves. A removal ends the list's unused links, as the
-- member may hold any of them. Returns how many it ended.
create or replace function duebook.end_membership(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  member uuid := coalesce((request ->> 'member_id')::uuid, duebook.me());
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  delete from duebook.members
  where list_id = list and user_id = member and role <> 'owner'
    and (member = duebook.me() or list in (select duebook.my_list_ids('owner')));
  if not found then
    raise insufficient_privilege;
  end if;
  insert into duebook.former_members values (member, list, true) on conflict (user_id, list_id) do update set is_named = true;
  update duebook.todos set notify = array_remove(notify, member), snoozes = nullif(snoozes - member::text, '{}')
  where list_id = list and (member = any (notify) or snoozes ? member::text);
  perform duebook.release_todos(list, member), duebook.mark_irreversible();
  return duebook.cancel_invitations(jsonb_build_object('list_id', list));
end $$;

grant execute on function duebook.end_membership to authenticated;
