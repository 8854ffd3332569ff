-- A stranger can sign up with somebody's address, straight at Auth, and wait. When the owner confirms it, Auth keeps
-- the stranger's password. So the first confirmation voids whatever password came before it.
create or replace function duebook.void_unconfirmed_password() returns trigger
language plpgsql set search_path = '' as $$
begin
  -- An account that an administrator makes already confirmed was sent no token, and keeps its password.
  if old.email_confirmed_at is null and new.email_confirmed_at is not null and old.confirmation_token <> '' then
    -- A bcrypt hash of nothing. With no password at all, any of the user's tokens could set one.
    new.encrypted_password := '$2a$10$' || left(md5(gen_random_uuid()::text) || md5(gen_random_uuid()::text), 53);
  end if;
  -- Or the stranger moves an account of their own to that address, which takes one click by its owner or by a mail
  -- scanner, and keeps its password, sessions and links. Only an administrator may change an address.
  if new.email = old.email_change and new.email is distinct from old.email then
    raise exception 'Duebook does not let users change their email address.';
  end if;
  return new;
end
$$;
