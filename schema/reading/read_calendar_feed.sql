-- What the holder of a calendar secret may see: its owner's open todos with a date or a reminder, in the lists they are in right now.
-- Null for an unknown secret, and for a banned or deleted user.
create or replace function duebook.read_calendar_feed(request jsonb) returns json
language plpgsql stable security definer set search_path = '' as $$
declare
  profile duebook.profiles;
  today date := (request ->> 'now')::timestamptz at time zone 'UTC';
  notes_length integer := request -> 'notes_length';
  most integer := request -> 'most';
begin
  select p.* into profile from duebook.profiles p
  where p.feed_hash = decode(request ->> 'secret_hash', 'hex') and exists (select from duebook.active_user(p.user_id));
  if not found then
    return 'null';
  end if;
  return (
    with my_lists as (
      -- `offset 0` starts from the user's lists, whatever the statistics say.
      select l.id, m.name, l.start, l.someday
      from duebook.members m, lateral (select * from duebook.lists where id = m.list_id offset 0) l
      where m.user_id = profile.user_id and not l.archived and l.deleted_at is null
    ), nearest as (
      select t.id, t.list_id, t.position, t.title, t.due_on, t.due_at, t.deadline, left(t.notes, notes_length) as notes,
        t.repeat, t.repeat_from_completion, t.series, t.remind, t.minutes, t.added_at, t.section, t.remind_at,
        t.parent_id, t.start, t.someday, t.if_missed, t.skip_dates, t.excused
      from my_lists l, lateral (select * from duebook.todos where list_id = l.id and open_until = 'infinity' offset 0) t
      where t.due_on is not null or t.due_at is not null or t.deadline is not null or t.remind_at <> '{}'
      order by abs(coalesce(t.due_on, (t.due_at at time zone 'UTC')::date, t.deadline, (t.remind_at[1] at time zone 'UTC')::date) - today),
        t.position
      limit most
    )
    select json_build_object(
      'timezone', profile.timezone,
      'lists', (select coalesce(json_object_agg(id, my_lists order by id), '{}') from my_lists where id in (select list_id from nearest)),
      'reminded_of', array(
        select n.id from nearest n
        where case when n.due_at is not null or n.remind is not null or n.remind_at <> '{}'  -- only these can ring
          then exists (select from duebook.member_todos t where t.id = n.id and t.user_id = profile.user_id and t.is_recipient) end
        order by n.position),
      'parents', (
        select coalesce(json_object_agg(t.id, t order by t.id), '{}')
        from (
          select id, list_id, '' as title, parent_id, start, someday from duebook.todos
          where id = any (duebook.with_parents(array(select parent_id from nearest where parent_id is not null)))) t),
      'todos', (select coalesce(json_agg(nearest order by position), '[]') from nearest)));
end $$;

grant execute on function duebook.read_calendar_feed to duebook_server;
