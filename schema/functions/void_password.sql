create or replace function duebook.void_password() returns trigger
language plpgsql set search_path = '' as $$
begin
  if old.email_confirmed_at is null and old.encrypted_password <> '' and old.confirmation_token <> '' and (
    (new.confirmation_token <> '' and new.confirmation_token <> old.confirmation_token)
    or (new.recovery_token <> '' and new.recovery_token is distinct from old.recovery_token)
  ) then
    -- A bcrypt hash of nothing. With no password at all, any of the user's tokens could set one.
    new.encrypted_password := '$2a$10$' || left(md5(gen_random_uuid()::text) || md5(gen_random_uuid()::text), 53);
  end if;
  return new;
end
$$;
