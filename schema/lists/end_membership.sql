-- The owner removes anyone else; anyone else removes themselves. Their assignments and claims end, and so does every
-- link that they have opened. Returns how many unused links are left.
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
  insert into duebook.traces (user_id, list_id) values (member, list) on conflict do nothing;
  delete from duebook.invitations where list_id = list and member = any (opened_by);
  update duebook.todos set assignee_id = null where list_id = list and assignee_id = member;
  update duebook.todos set claimed_by = null, claimed_user = null, claimed_until = null
  where list_id = list and claimed_until is not null and claimed_user = member;
  return case when member = duebook.me() then 'null' else to_json((
    select count(*) from duebook.invitations
    where list_id = list and not used and expires_at > current_setting('duebook.now')::timestamptz)) end;
end $$;

grant execute on function duebook.end_membership to authenticated;
