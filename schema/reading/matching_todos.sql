-- The todos that match a filter, with what orders them. It is planned for each call, so unused conditions cost nothing.
-- `whole` says that the words are there as whole words, and `equal` that they are the whole title.
create or replace function duebook.matching_todos(filter jsonb, scope duebook.todo_scope, clock timestamptz)
returns table (
  id text, list_id text, parent_id text, open_until timestamptz, closed_at timestamptz, due_on date, due_at timestamptz,
  priority duebook.priority, "position" bigint, added_at timestamptz, section text, rank numeric,
  whole boolean, equal boolean)
language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  zone text := current_setting('duebook.timezone');
  today date := clock at time zone zone;
  f record;
  -- The server does not know the user's today beforehand, so it sends the days for each that it could be.
  days record;
  ids record := duebook.filter_ids(filter, scope.list_ids, clock);
  with_tags text[] := duebook.stored_tag_keys(filter -> 'tags', scope);
  without_tags text[] := duebook.stored_tag_keys(filter -> 'without_tags', scope);
  wanted_section text;
  commented text[];
  has_zone boolean := false;
begin
  if ids.included = '{}' then
    return;
  end if;
  select * into f from jsonb_to_record(filter) as (
    parent text, priority duebook.priority, assignees uuid[], max_minutes integer, untouched_days integer,
    patterns text[], joined_patterns text[], spaced_patterns text[], whole_words text[], title text,
    undated boolean, repeating boolean, ready boolean, claimed boolean, claimed_by text, only_deadline boolean, mine boolean,
    unassigned boolean, writable boolean, not_scheduled_ahead boolean, zoned boolean, since jsonb,
    no_deadline boolean, completers uuid[], lapsed_claim text);
  select * into days from jsonb_to_record(coalesce(filter -> 'days' -> today::text, '{}')) as (
    due_from date, due_to date, deadline_to date, dated_from date, completed_from date, completed_to date);
  if f.since is not null then
    scope.list_ids := array(select list from unnest(scope.list_ids) list where f.since ? list);
  end if;
  -- Only the first zone moves completed todos.
  if f.zoned then
    has_zone := (select timezone is not null from duebook.profiles where user_id = duebook.me());
  end if;
  if filter ? 'section' then
    wanted_section := duebook.stored_key(filter -> 'section', array(
      select distinct t.section_key from duebook.todos t where t.list_id = any (scope.list_ids) and t.section is not null));
  end if;
  -- Only reads look into comments, so that another member's words cannot steer a change. An index knows which todos have
  -- any; asking each row would unpack nearly all its columns.
  if f.patterns is not null and f.whole_words is null then
    select array_agg(t.id) into commented from duebook.todos t
    where t.list_id = any (scope.list_ids) and t.open_until between scope.open_from and scope.open_to and t.comment_count > 0;
  end if;

  return query
  select t.id collate "default", t.list_id collate "default", t.parent_id collate "default", t.open_until,
    coalesce(t.trashed_at, t.completed_at), t.due_on, t.due_at, t.priority, t.position, t.added_at, t.section, t.rank,
    -- Folding takes hyphens out, yet they part words too: so the text is also tried as it was written.
    f.whole_words is null or not exists (
      select from unnest(f.whole_words) word where d.words !~ word and lower(d.written collate "default") !~ word),
    f.title is not null and d.words = f.title
  from duebook.todos t, lateral (
    -- A time entered before the user had a zone is stored as that clock reading in UTC.
    select coalesce(t.due_on, (t.due_at at time zone case when t.floating_for is null then zone else 'UTC' end)::date) as due_day,
      case when f.title is not null then split_part(t.search, E'\n', 1)
        when commented is not null and t.id = any (commented)
        then t.search || (select string_agg(E'\n' || c.search, '') from duebook.comments c where c.todo_id = t.id and c.minutes is null)
        else t.search end as words,
      case when f.title is null then concat_ws(' ', :text_columns) else t.title end as written) d
  -- With ids, `is true` keeps old statistics from having whole lists searched for them.
  where case when ids.included is null then t.list_id = any (scope.list_ids) else (t.list_id = any (scope.list_ids)) is true end
    and t.open_until between scope.open_from and scope.open_to
    and (scope.open_from < 'infinity' and coalesce(f.ready, f.claimed) is null or t.open_until = 'infinity')
    and (scope.open_from > '-infinity' or t.trashed_at is null or t.trashed_at > clock - interval '30 days')
    and (ids.included is null or t.id = any (ids.included))
    and (ids.excluded is null or t.id <> all (ids.excluded))
    and (f.parent is null or t.parent_id = f.parent)
    and (f.priority is null or t.priority = f.priority)
    and (with_tags is null or t.tag_keys @> (with_tags collate "C"))
    and (without_tags is null or not t.tag_keys && (without_tags collate "C"))
    and (wanted_section is null or t.section is not null and t.section_key = wanted_section)
    and (f.assignees is null or t.assignee_id = any (f.assignees))
    and (f.max_minutes is null or t.minutes <= f.max_minutes)
    and (f.untouched_days is null or coalesce(t.changed_at, t.added_at) <= clock - f.untouched_days * interval '1 day')
    and (f.patterns is null or d.words like all (f.patterns))
    and (f.joined_patterns is null or not exists (
      select from unnest(f.joined_patterns, f.spaced_patterns) word(joined, spaced)
      where d.words not like joined and d.words not like spaced))
    and (coalesce(days.due_from, days.due_to) is null or case when f.only_deadline
      then t.deadline between coalesce(days.due_from, '-infinity') and coalesce(days.due_to, 'infinity')
        and (d.due_day between coalesce(days.due_from, '-infinity') and coalesce(days.due_to, 'infinity')) is not true
      else d.due_day between coalesce(days.due_from, '-infinity') and coalesce(days.due_to, 'infinity') end)
    and (days.deadline_to is null or t.deadline <= days.deadline_to)
    and (days.dated_from is null or greatest(d.due_day, t.deadline) >= days.dated_from and not t.someday
      and t.list_id not in (select l.id from duebook.lists l where l.someday))
    and (days.completed_from is null or t.open_until >= days.completed_from::timestamp at time zone zone
      or scope.open_from = '-infinity' and t.trashed_at is not null)
    and (coalesce(days.completed_from, days.completed_to) is null or not t.cancelled and (t.completed_at at time zone zone)::date
      between coalesce(days.completed_from, '-infinity') and coalesce(days.completed_to, 'infinity'))
    and (f.completers is null or t.completed_at is not null and not t.cancelled and coalesce(t.completed_by,
      -- Nobody else can have completed a todo in a list that was never shared.
      case when t.list_id in (select l.id from duebook.lists l where not l.shared) then (select duebook.me()) end) = any (f.completers))
    and (f.no_deadline is null or t.deadline is null)
    and (f.lapsed_claim is null or t.lapsed_claim = f.lapsed_claim)
    and (f.undated is null or t.due_on is null and t.due_at is null)
    and (f.repeating is null or t.repeat is not null)
    and (f.claimed is null or t.claimed_until > clock)
    and (f.claimed_by is null or t.claimed_by = f.claimed_by and t.claimed_user = (select duebook.me()))
    and (f.mine is null or t.assignee_id is null or t.assignee_id = (select duebook.me()))
    and (f.unassigned is null or t.assignee_id is null)
    and (f.writable is null or t.list_id in (select duebook.my_list_ids('editor')))
    and (f.not_scheduled_ahead is null or (d.due_day >= today) is not true)
    and (not has_zone or t.open_until in ('-infinity', 'infinity'))
    and (f.zoned is null or (select duebook.me()) in (t.floating_for, t.remind_at_floating_for)
      or t.completed_at is null and t.series ? 'zone')
    and (f.since is null or t.revision > (f.since -> t.list_id)::bigint);
end $$;

grant execute on function duebook.matching_todos to authenticated;
