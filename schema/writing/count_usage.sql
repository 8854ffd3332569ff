-- Adds a statement's changes or comments to their authors' usage, or with the argument -1 takes them off. A row counts
-- as 250 bytes besides its text.
create or replace function duebook.count_usage() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  sign integer := tg_argv[0];
begin
  if tg_table_name = 'changes' then
    perform duebook.add_usage(author_id, list_id, 0, sign * sum(250 + octet_length(before::text) + octet_length(after::text)))
    from counted group by author_id, list_id;
  else
    perform duebook.add_usage(author_id, '', 0, sign * sum(250 + octet_length(text))) from counted group by author_id;
  end if;
  return null;
end $$;
