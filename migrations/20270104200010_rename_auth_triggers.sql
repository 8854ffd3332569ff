-- Names that say what the functions do. The triggers keep theirs: only the owner of Auth's tables could rename them.
alter function duebook.forget_sign_ins rename to delete_sign_in_records;
alter function duebook.note_audit_entry rename to index_audit_entry;
alter function duebook.void_password rename to void_unconfirmed_password;
alter function duebook.withdraw_codes rename to revoke_authorization_codes;
