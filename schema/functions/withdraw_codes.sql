-- A new password ends every other session. Auth leaves the codes that could still become one.
create or replace function duebook.withdraw_codes() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  delete from auth.oauth_authorizations where user_id = new.id;
  return null;
end $$;
