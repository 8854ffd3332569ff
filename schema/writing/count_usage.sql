-- Adds a statement's rows to their users' usage, or with the argument -1 takes them off. A row counts as 250 bytes
-- besides its text.
create or replace function duebook.count_usage() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  sign integer := tg_argv[0];
begin
  if tg_table_name = 'todos' then
    insert into duebook.usage as u
    select charged_to, list_id, sign * count(*) filter (where trashed_at is null), sign * sum(bytes)
    from counted where charged_to is not null group by 1, 2
    on conflict (user_id, list_id) do update set todos = u.todos + excluded.todos, bytes = u.bytes + excluded.bytes;
  elsif tg_table_name = 'changes' then
    insert into duebook.usage as u
    select author_id, list_id, 0, sign * sum(250 + octet_length(before::text) + octet_length(after::text))
    from counted where author_id is not null group by 1, 2
    on conflict (user_id, list_id) do update set bytes = u.bytes + excluded.bytes;
  else
    insert into duebook.usage as u
    select author_id, '', 0, sign * sum(250 + octet_length(text)) from counted where author_id is not null group by 1
    on conflict (user_id, list_id) do update set bytes = u.bytes + excluded.bytes;
  end if;
  return null;
end $$;
