-- A code that was allowed under the old password dies with it.
create trigger duebook_withdraw_codes after update on auth.users
for each row execute function duebook.withdraw_codes();
