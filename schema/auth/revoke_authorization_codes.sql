-- A new password ends every other session. Auth leaves the codes that could still become one, and knows
-- nothing of personal tokens.
create or replace function duebook.revoke_authorization_codes() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.encrypted_password is distinct from old.encrypted_password then
    delete from auth.oauth_authorizations where user_id = new.id;
    delete from duebook.personal_tokens where user_id = new.id;
  end if;
  return null;
end $$;
