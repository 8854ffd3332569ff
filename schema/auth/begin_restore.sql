-- For restoring a dump, as in docs/running/backup.md. It holds what the triggers keep, so they must not count it again.
create or replace procedure duebook.begin_restore() language plpgsql set search_path = '' as $$
declare
  name text;
begin
  if exists (select from auth.users) then
    raise 'This database has accounts already. Restore into a new project.';
  end if;
  for name in select tablename from pg_tables where schemaname = 'duebook' loop
    execute format('alter table duebook.%I disable trigger user', name);
  end loop;
end $$;
