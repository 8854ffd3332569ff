-- A deleted account's entries leave Auth's audit log with it.

create trigger duebook_forget_sign_ins after delete on auth.users
for each row execute function duebook.forget_sign_ins();

-- The stand-in for Auth keeps no audit log.
do $$
begin
  if to_regclass('auth.audit_log_entries') is null then
    return;
  end if;
  create trigger duebook_note_audit_entry after insert on auth.audit_log_entries
  for each row execute function duebook.note_audit_entry();

  insert into duebook.audit_entries (user_id, entry_id)
  select distinct user_id, id
  from auth.audit_log_entries, unnest(array[payload ->> 'actor_id', payload -> 'traits' ->> 'user_id']) user_id
  where user_id is not null;

  -- Those of accounts that were deleted before now. The nil id is that of a service key.
  with orphans as (
    delete from duebook.audit_entries noted
    where user_id <> '00000000-0000-0000-0000-000000000000'
      and not exists (select from auth.users where id::text = noted.user_id)
    returning entry_id
  )
  delete from auth.audit_log_entries where id in (select entry_id from orphans);
end
$$;
