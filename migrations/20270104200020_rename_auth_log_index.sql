alter table duebook.audit_entries rename to auth_log_index;
alter index duebook.audit_entries_pkey rename to auth_log_index_pkey;
