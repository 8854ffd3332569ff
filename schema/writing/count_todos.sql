-- Adds a statement's todos to their lists' counts and their users' usage, or with the argument -1 takes them off.
-- It also raises the lists' revisions.
create or replace function duebook.count_todos() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  sign integer := tg_argv[0];
  part record;
begin
  -- A loop, because a join's kept plan would be right for either one todo or a hundred thousand.
  for part in
    select list_id, charged_to, count(*) filter (where open_until = 'infinity') as open,
      count(*) filter (where isfinite(open_until) and not cancelled) as done,
      count(*) filter (where trashed_at is null) as todos, sum(bytes) as bytes
    from counted group by 1, 2 order by 1, 2
  loop
    update duebook.lists set open_count = open_count + sign * part.open, done_count = done_count + sign * part.done,
      revision = nextval('duebook.positions')
    where id = part.list_id;
    perform duebook.add_usage(part.charged_to, part.list_id, sign * part.todos, sign * part.bytes);
  end loop;
  return null;
end $$;
