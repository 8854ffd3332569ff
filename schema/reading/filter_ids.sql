-- The conditions of a filter that depend on other todos or on the day. A todo matches them if it is among `included`
-- and not among `excluded`. Either is null when no condition restricts it.
create or replace function duebook.filter_ids(
  filter jsonb, list_ids text[], clock timestamptz, out included text[], out excluded text[])
language plpgsql stable set search_path = '' as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  last_day date := filter -> 'days' -> today::text ->> 'dated_to';
  last_day_ends timestamptz := (last_day + 1)::timestamp at time zone zone;
begin
  if filter ? 'ids' then
    included := array(select jsonb_array_elements_text(filter -> 'ids'));
  end if;
  if filter ? 'overdue' then
    included := duebook.narrow_ids(included, duebook.overdue_todos(list_ids, today, clock));
  end if;
  if filter ? 'blocked' then
    included := duebook.narrow_ids(included, duebook.blocked_todos(list_ids));
  end if;
  if filter ? 'someday' then
    included := duebook.narrow_ids(included, duebook.on_hold_todos(list_ids, 'infinity'));
  end if;
  if filter ? 'starts_later' then
    included := duebook.narrow_ids(included, duebook.narrow_ids(duebook.hidden_todos(list_ids, today), duebook.with_subtasks(
      array(select id from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and start > today))));
  end if;
  if last_day is not null and filter ? 'started' then
    included := duebook.narrow_ids(included, duebook.agenda_todos(list_ids, today, last_day, last_day_ends));
  elsif last_day is not null and included is distinct from '{}' then
    included := duebook.narrow_ids(included, array(select distinct duebook.dated_todos(list_ids, last_day, last_day_ends, today)));
  elsif filter ? 'started' then
    excluded := duebook.hidden_todos(list_ids, today);
  end if;
  if filter ? 'ready' then
    excluded := excluded || duebook.unready_todos(list_ids, today, clock);
  end if;
end $$;

grant execute on function duebook.filter_ids to authenticated;
