-- The owner removes anyone else; anyone else removes themselves. Their assignments end.
create or replace function duebook.remove_member(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  gone duebook.members;
begin
  delete from duebook.members m
  where m.list_id = request ->> 'list_id' and m.role <> 'owner'
    and m.user_id = coalesce((request ->> 'member_id')::uuid, duebook.me())
    and (m.user_id = duebook.me() or exists (
      select from duebook.members where list_id = m.list_id and user_id = duebook.me() and role = 'owner'))
  returning * into gone;
  if not found then
    raise insufficient_privilege;
  end if;
  update duebook.todos set assignee_id = null where list_id = gone.list_id and assignee_id = gone.user_id;
  return 'null';
end $$;

grant execute on function duebook.remove_member to authenticated;
