-- What an invitation offers the holder of its secret, or null. With `accept`, it is taken up: by a newcomer who
-- `has_room`, or by a viewer whom it makes an editor. No link takes rights away.
-- A member is always told of their own list, so that accepting twice is no error.
create or replace function duebook.open_invitation(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  hash bytea := decode(request ->> 'secret_hash', 'hex');
  invitation duebook.invitations;
  list duebook.lists;
  membership duebook.members;
  usable boolean;
  gives_more boolean;
begin
  perform duebook.require_right('account');
  if request ? 'accept' then
    perform duebook.lock_lists(jsonb_build_object(
      'alone', true, 'list_ids', array(select list_id from duebook.invitations where secret_hash = hash)));
  end if;
  select * into invitation from duebook.invitations where secret_hash = hash for update;
  select * into list from duebook.lists where id = invitation.list_id and deleted_at is null;
  select * into membership from duebook.members where list_id = list.id and user_id = me;
  usable := not invitation.used and invitation.expires_at > current_setting('duebook.now')::timestamptz;
  if list.id is null or not (usable or membership.role is not null) then
    return 'null';
  end if;
  gives_more := usable and (membership.role is null or (membership.role, invitation.role) = ('viewer', 'editor'));

  if request ? 'accept' and gives_more and (membership.role is not null or (request -> 'has_room')::boolean) then
    update duebook.invitations set used = true where secret_hash = hash;
    insert into duebook.members (user_id, list_id, role, name, name_key, joined_position)
    select me, list.id, invitation.role, name, name_key, nextval('duebook.positions') from duebook.distinct_name(me, list)
    on conflict (user_id, list_id) do update set role = excluded.role
    returning * into membership;
    perform duebook.mark_irreversible();
  end if;
  return json_build_object(
    'list_name', coalesce(membership.name, list.name),
    'role', case when gives_more then invitation.role else membership.role end,
    'is_member', membership.role is not null,
    'owner_name', (select name from duebook.member_names(list.id) where role = 'owner'));
end $$;

grant execute on function duebook.open_invitation to authenticated;
