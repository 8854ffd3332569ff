-- Ends what begin_restore began, in the same transaction.
create or replace procedure duebook.finish_restore() language plpgsql set search_path = '' as $$
declare
  name text;
begin
  for name in select tablename from pg_tables where schemaname = 'duebook' loop
    execute format('alter table duebook.%I enable trigger user', name);
    execute format('analyze duebook.%I', name);
  end loop;
end $$;
