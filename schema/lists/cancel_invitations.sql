-- Ends a list's unused links, those for one `role`, or the one whose hash begins with `id`. Returns how many there were.
create or replace function duebook.cancel_invitations(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  ended bigint;
begin
  perform duebook.lock_lists(jsonb_build_object('list_ids', array[request ->> 'list_id']));
  delete from duebook.invitations
  where list_id = request ->> 'list_id' and list_id in (select duebook.my_list_ids('owner'))
    and not used and expires_at > current_setting('duebook.now')::timestamptz
    and role = coalesce(request ->> 'role', role)
    and (request ->> 'id' is null or encode(substr(secret_hash, 1, 8), 'hex') = request ->> 'id');
  get diagnostics ended = row_count;
  if ended > 0 then
    perform duebook.mark_irreversible();
  end if;
  return to_json(ended);
end $$;

grant execute on function duebook.cancel_invitations to authenticated;
