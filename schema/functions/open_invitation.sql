-- What an invitation offers the holder of its secret, or null. With `accept`, it is taken up:
-- by a newcomer who `has_room`, or by a member to whom it gives another role.
-- A member is always told of their own list, so that accepting twice is no error.
create or replace function duebook.open_invitation(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  invitation duebook.invitations;
  list duebook.lists;
  membership duebook.members;
  usable boolean;
begin
  select * into invitation from duebook.invitations where secret_hash = decode(request ->> 'secret_hash', 'hex') for update;
  select * into list from duebook.lists where id = invitation.list_id and deleted_at is null;
  select * into membership from duebook.members where list_id = list.id and user_id = duebook.me();
  usable := not invitation.used and invitation.expires_at > current_setting('duebook.now')::timestamptz;
  if list.id is null or not (usable or membership.role is not null) then
    return 'null';
  end if;

  if request ? 'accept' and usable
    and coalesce(membership.role not in ('owner', invitation.role), (request -> 'has_room')::boolean)
  then
    update duebook.invitations set used = true where secret_hash = invitation.secret_hash;
    insert into duebook.members (user_id, list_id, role, name, name_key)
    select duebook.me(), list.id, invitation.role, name, name_key from duebook.distinct_name(duebook.me(), list)
    on conflict (user_id, list_id) do update set role = excluded.role
    returning * into membership;
  end if;
  return json_build_object(
    'list_name', coalesce(membership.name, list.name),
    'role', case when usable and membership.role is distinct from 'owner' then invitation.role else membership.role end,
    'is_member', membership.role is not null,
    'owner_name', (
      select display_name from duebook.profiles join duebook.members using (user_id)
      where list_id = list.id and role = 'owner'));
end $$;

grant execute on function duebook.open_invitation to authenticated;
