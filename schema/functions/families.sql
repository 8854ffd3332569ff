-- Whole todos with all that changing them can reach: their parents, the occurrences that came next, and subtasks.
create or replace function duebook.families(ids text[]) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    with recursive upwards(id, parent_id, next_id, descend) as (
      select t.id, t.parent_id, t.next_id, true from unnest(ids) named(id), lateral (
        select * from duebook.todos where id = named.id offset 0) t
      union
      select t.id, t.parent_id, t.next_id, false from upwards u, lateral (
        select * from duebook.todos where id = u.parent_id offset 0) t
      where u.parent_id is not null
    ), downwards(id) as (
      (select id from upwards where descend union select next_id from upwards where next_id is not null)
      union
      select t.id from downwards d, lateral (select id from duebook.todos where parent_id = d.id offset 0) t
    )
    select coalesce(json_agg(t), '[]')
    from (select id from upwards union select id from downwards) family, lateral (
      select id, list_id, position, title, due_on, due_at, deadline, start, priority, tags, notes,
        repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
        due_shift, start_shift, floating_for, next_id, next_digest, added_by, added_at
      from duebook.todos
      where id = family.id
        and (trashed_at is null or trashed_at > current_setting('duebook.now')::timestamptz - interval '30 days')
      offset 0) t);
end $$;

grant execute on function duebook.families to authenticated;
