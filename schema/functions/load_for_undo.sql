-- Takes the locks, then loads a change (by default the caller's latest that stands) with what undoing it must know.
create or replace function duebook.load_for_undo(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  target record;
  touched jsonb;
  todo_ids text[];
begin
  perform duebook.lock_shared_lists(null);

  if request ? 'change' then
    select made_at, position, action into target from duebook.recent_changes where id = request ->> 'change' limit 1;
  else
    select made_at, position, action into target from (
      select id, made_at, position, action from duebook.recent_changes
      where author_id = (select duebook.me()) and undoes is null order by position desc offset 0) mine
    where not duebook.is_reverted(id) limit 1;
  end if;

  select jsonb_object_agg(key, true) into touched
  from duebook.changes c, jsonb_object_keys(c.before || c.after) key
  where c.made_at = target.made_at and c.position = target.position;
  todo_ids := array(select jsonb_object_keys(touched));

  return json_build_object(
    'lists', duebook.read_lists('{}'),
    'todos', duebook.families(todo_ids || array(
      select old.value ->> 'parent_id' from duebook.changes c, jsonb_each(c.before) old
      where c.made_at = target.made_at and c.position = target.position and old.value ->> 'parent_id' is not null)),
    'parts', array(
      select to_json(part) from (
        select id, list_id, position as place, made_at, author_id, action, undoes, reverts, parts, summary, before, after,
          duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone
        from duebook.changes where made_at = target.made_at and position = target.position) part),
    -- Fields that later changes, which still stand, altered on the same things.
    'altered', array(
      select json_build_array(later.key, field)
      from (
        select before, after from duebook.changes
        where position > target.position and undoes is null and action not in ('add', 'import')
          and not duebook.is_reverted(id) offset 0) c,
        jsonb_each(c.before || c.after) later, jsonb_object_keys(later.value) field
      where touched ? later.key group by later.key, field),
    -- Lists that the change made or brought back, and that have since been given other todos.
    'lists_in_use', array(
      select l.id from duebook.my_lists l
      where touched ? ('list ' || l.id) and exists (
        select from duebook.todos t where t.list_id = l.id and t.open_until > '-infinity' and not touched ? t.id)));
end $$;

grant execute on function duebook.load_for_undo to authenticated;
