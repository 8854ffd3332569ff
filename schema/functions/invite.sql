create or replace function duebook.invite(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
begin
  update duebook.lists l set shared = true
  from duebook.members m
  where l.id = request ->> 'list_id' and not l.inbox and l.deleted_at is null
    and m.list_id = l.id and m.user_id = duebook.me() and m.role = 'owner';
  if not found then
    raise insufficient_privilege;
  end if;
  insert into duebook.invitations (secret_hash, list_id, role, expires_at)
  values (decode(request ->> 'secret_hash', 'hex'), request ->> 'list_id', request ->> 'role',
    current_setting('duebook.now')::timestamptz + interval '7 days');
  return 'null';
end $$;

grant execute on function duebook.invite to authenticated;
