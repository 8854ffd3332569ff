-- Keeps each list's counts of open and done todos, and raises its revision, once a statement.
create or replace function duebook.count_todos() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  list record;
begin
  -- Loops, because a join's kept plan would be right for either one todo or a hundred thousand.
  if tg_op <> 'INSERT' then
    for list in select list_id, count(*) filter (where open_until = 'infinity') as open,
      count(*) filter (where isfinite(open_until) and not cancelled) as done from old_todos group by 1 order by 1 loop
      update duebook.lists set open_count = open_count - list.open, done_count = done_count - list.done,
        revision = nextval('duebook.positions')
      where id = list.list_id;
    end loop;
  end if;
  if tg_op <> 'DELETE' then
    for list in select list_id, count(*) filter (where open_until = 'infinity') as open,
      count(*) filter (where isfinite(open_until) and not cancelled) as done from new_todos group by 1 order by 1 loop
      update duebook.lists set open_count = open_count + list.open, done_count = done_count + list.done,
        revision = nextval('duebook.positions')
      where id = list.list_id;
    end loop;
  end if;
  return null;
end $$;
