-- Ends what begin_restore began, in the same transaction.
create or replace procedure duebook.finish_restore() language plpgsql set search_path = '' as $$
declare
  name text;
begin
  -- A dump leaves devices out, so none rings until it is allowed again.
  update duebook.profiles set push_keys = '{}' where push_keys <> '{}';
  for name in select tablename from pg_tables where schemaname = 'duebook' loop
    execute format('alter table duebook.%I enable trigger user', name);
    execute format('analyze duebook.%I', name);
  end loop;
end $$;
