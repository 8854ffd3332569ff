-- A code that was allowed under the old password dies with it.
create trigger duebook_withdraw_codes after update on auth.users
for each row when (new.encrypted_password is distinct from old.encrypted_password)
execute function duebook.withdraw_codes();
