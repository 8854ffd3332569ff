create or replace function duebook.revoke_personal_token(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.personal_tokens where id = (request ->> 'id')::uuid;
  return 'null';
end $$;

grant execute on function duebook.revoke_personal_token to authenticated;
