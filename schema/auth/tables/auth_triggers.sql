-- Our triggers on Auth's tables. They name no column, as that would stop Auth's own migrations from altering it.
create trigger duebook_void_unconfirmed_password before update on auth.users
for each row execute function duebook.void_unconfirmed_password();

create trigger duebook_withdraw_codes after update on auth.users
for each row execute function duebook.revoke_authorization_codes();

create trigger duebook_forget_sign_ins after delete on auth.users
for each row execute function duebook.delete_sign_in_records();

-- The stand-in for Auth keeps no audit log.
do $$
begin
  if to_regclass('auth.audit_log_entries') is not null then
    create trigger duebook_note_audit_entry after insert on auth.audit_log_entries
    for each row execute function duebook.index_audit_entry();
  end if;
end
$$;
