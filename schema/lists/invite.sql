create or replace function duebook.invite(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
  clock timestamptz := current_setting('duebook.now');
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[list]));
  update duebook.lists set shared = true
  where id = list and not inbox and deleted_at is null and id in (select duebook.my_list_ids('owner'));
  if not found then
    raise insufficient_privilege;
  end if;
  if (select count(*) from duebook.invitations where list_id = list and not used and expires_at > clock) >= 100 then
    raise 'A list has at most 100 unused links. Cancel those first.' using errcode = 'DB422';
  end if;
  insert into duebook.invitations (secret_hash, list_id, role, expires_at)
  values (decode(request ->> 'secret_hash', 'hex'), list, request ->> 'role', clock + interval '7 days');
  perform duebook.mark_irreversible();
  return 'null';
end $$;

grant execute on function duebook.invite to authenticated;
