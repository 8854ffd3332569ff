-- The server's clock, or the database's for a writer that is not the server.
create or replace function duebook.writer_clock() returns timestamptz language plpgsql stable set search_path = '' as $$
begin
  return coalesce(nullif(current_setting('duebook.now', true), '')::timestamptz, now());
end $$;
