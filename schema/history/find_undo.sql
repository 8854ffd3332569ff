-- A change to undo (by default the caller's latest that stands), with what undoing it must know.
create or replace function duebook.find_undo(request jsonb, out todo_ids text[], out target json)
language plpgsql stable set search_path = '' as $$
declare
  me uuid := duebook.me();
  -- A token for one list undoes its own latest change, whatever its user did meanwhile.
  only_token uuid := case when not duebook.has_right('all_lists') then current_setting('duebook.credential') end;
  change record;
  touched jsonb;
  list_ids text[];
begin
  if request ? 'change' then
    select made_at, position into change from duebook.recent_changes where id = request ->> 'change' limit 1;
  else
    -- `offset 0` sorts first, so that only the newest few are asked whether they still stand.
    select made_at, position into change from (
      select id, made_at, position from duebook.recent_changes
      where author_id = me and (only_token is null or credential = only_token) and undoes is null order by position desc offset 0) mine
    where not duebook.is_reverted(id) limit 1;
  end if;

  select jsonb_object_agg(key, true), array_agg(distinct c.list_id),
    array_agg(key) || array_agg(named) filter (where named is not null)
  into touched, list_ids, todo_ids
  from duebook.changes c, jsonb_each(c.after || c.before) entry(key, value),
    coalesce(value ->> 'parent_id', value ->> 'todo_id') named
  where c.made_at = change.made_at and c.position = change.position;
  list_ids := list_ids || array(select distinct list_id from duebook.todos where id = any (todo_ids));

  target := json_build_object(
    'parts', array(
      select to_json(part) from (
        select id, list_id, position as place, made_at, author_id, action, undoes, reverts, parts, summary, before, after,
          duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone
        from duebook.changes where made_at = change.made_at and position = change.position) part),
    -- What later changes, which still stand, altered on the same things; the newest last.
    -- `offset 0` picks those changes before their entries are unpacked.
    'later', array(
      select json_build_array(entry.key, field, c.id, c.author_id, c.list_id)
      from (
        select id, list_id, author_id, position, before, after from duebook.changes
        where list_id = any (list_ids) and position > change.position and undoes is null and action not in ('add', 'import')
          and not duebook.is_reverted_anywhere(id) offset 0) c,
        jsonb_each(c.before || c.after) entry, jsonb_object_keys(entry.value) field
      where touched ? entry.key order by c.position),
    -- The comments that it made, whole, as a redo must bring them back.
    'comments', array(
      select to_json(c) from duebook.comments c where todo_id = any (todo_ids) and touched ? ('comment ' || id)),
    -- Lists that hold todos besides the change's own.
    'lists_in_use', array(
      select id from duebook.lists l
      where id = any (list_ids) and exists (
        select from duebook.todos t where t.list_id = l.id and t.open_until > '-infinity' and not touched ? t.id)),
    'sections_in_use', array(
      select json_build_array(t.list_id, t.section) from unnest(list_ids) list(id), duebook.todos t
      where touched ? ('list ' || list.id) and t.list_id = list.id and t.open_until > '-infinity' and t.section is not null
        and not touched ? t.id
      group by t.list_id, t.section),
    'precedes_irreversible_step', (
      select only_token is null and (irreversible_position > coalesce(change.position, 0)) is true
      from duebook.profiles where user_id = me),
    'claiming_agents', (
      select count(distinct claimed_by) from duebook.todos
      where list_id = any (array(select duebook.my_list_ids('editor'))) and open_until = 'infinity'
        and claimed_until > current_setting('duebook.now')::timestamptz and claimed_user = me));
end $$;

grant execute on function duebook.find_undo to authenticated;
