-- The todos that match, with their sort keys. It is planned for each call, so unused conditions cost nothing.
create or replace function duebook.matching(filter jsonb, scope duebook.scope, clock timestamptz)
returns table (id text, open_until timestamptz, due_on date, due_at timestamptz, priority duebook.priority, "position" bigint)
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  f record;
  due_from date := duebook.day(filter -> 'due_from', today);
  due_to date := duebook.day(filter -> 'due_to', today);
  dated_from date := duebook.day(filter -> 'dated_from', today);
  dated_to date := duebook.day(filter -> 'dated_to', today);
  completed_from timestamptz := duebook.day(filter -> 'completed_from', today)::timestamp at time zone zone;
  completed_before timestamptz := (duebook.day(filter -> 'completed_to', today) + 1)::timestamp at time zone zone;
begin
  select * into f from jsonb_to_record(filter) as (
    ids text[], parent text, priority duebook.priority, tag_keys text[], assignees uuid[],
    patterns text[], joined_patterns text[], spaced_patterns text[], title_only boolean,
    overdue boolean, undated boolean, started boolean, floating boolean);
  return query
  select t.id collate "default", t.open_until, t.due_on, t.due_at, t.priority, t.position
  from duebook.todos t, lateral (
    select coalesce(t.due_on, (t.due_at at time zone zone)::date) as due_day,
      case when f.title_only then split_part(t.search, E'\n', 1) else t.search end as words) d
  where t.list_id = any (scope.list_ids) and t.open_until between scope.open_from and scope.open_to
    and (scope.open_from > '-infinity' or t.trashed_at is null or t.trashed_at > clock - interval '30 days')
    and (f.ids is null or t.id = any (f.ids))
    and (f.parent is null or t.parent_id = f.parent)
    and (f.priority is null or t.priority = f.priority)
    and (f.tag_keys is null or t.tag_keys @> f.tag_keys)
    and (f.assignees is null or t.assignee_id = any (f.assignees))
    and (f.patterns is null or d.words like all (f.patterns))
    and (f.joined_patterns is null or not exists (
      select from unnest(f.joined_patterns, f.spaced_patterns) word(joined, spaced)
      where d.words not like joined and d.words not like spaced))
    and (due_from is null or d.due_day >= due_from)
    and (due_to is null or d.due_day <= due_to)
    and (dated_from is null or greatest(d.due_day, t.deadline) >= dated_from)
    and (dated_to is null or least(d.due_day, t.deadline) <= dated_to)
    and (completed_from is null or t.completed_at >= completed_from)
    and (completed_before is null or t.completed_at < completed_before)
    and (f.undated is null or t.due_on is null and t.due_at is null)
    and (coalesce(f.started, f.overdue) is null or t.start is null or t.start <= today)
    and (f.overdue is null or t.open_until = 'infinity' and (t.due_on < today or t.due_at < clock or t.deadline < today))
    and (f.floating is null or t.floating_for = (select duebook.me()));
end $$;

grant execute on function duebook.matching to authenticated;
