-- Deleting the Auth user ends their sessions and grants, and takes their profile along.
create or replace function duebook.delete_account(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  perform duebook.require_right('account');
  delete from auth.users where id = duebook.me();
  return 'null';
end $$;

grant execute on function duebook.delete_account to authenticated;
