-- The visible parts of the newest changes, and the lists that they lie in. For one todo, only what happened to it.
create or replace function duebook.read_history(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  zone text := current_setting('duebook.timezone');
  since timestamptz := coalesce(
    (request -> 'since' ->> (clock at time zone zone)::date::text)::timestamp at time zone zone, '-infinity');
  before_time timestamptz := coalesce(request #>> '{before,0}', 'infinity');
  before_position bigint := coalesce(request #>> '{before,1}', '0');
  size integer := request -> 'limit';
  todo text := request ->> 'todo_id';
  scope duebook.todo_scope;
  parts json;
  part_lists text[];
begin
  if request -> 'filter' ?| '{list,list_id}' then
    scope := duebook.scope_for(request -> 'filter', clock);
  else
    scope.list_ids := array(select duebook.my_list_ids('viewer'));
  end if;

  -- The top of each list's index gives keys alone; only the rows that make the page are read whole.
  with tops as (
    select top.*, dense_rank() over (order by made_at desc, position desc) as place
    from unnest(scope.list_ids) list(id), lateral (
      select list_id, made_at, position from duebook.recent_changes
      where list_id = list.id and made_at between since and before_time and (made_at, position) < (before_time, before_position)
        and (todo is null or before ? todo or after ? todo
          or jsonb_path_exists(before || after, '$.*.todo_id ? (@ == $id)', jsonb_build_object('id', todo)))
      order by made_at desc, position desc limit size) top
  )
  select json_agg(part order by tops.place, tops.list_id), array_agg(tops.list_id) into parts, part_lists
  from tops, lateral (
    -- `offset 0` keeps this one look-up by key for each row, whatever the statistics say.
    select id, list_id, position as place, made_at, author_id, action, undoes, reverts, c.parts, summary, outline, assistant,
      duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone,
      case when todo is null then '{}' else duebook.entries_about(todo, before) end as before,
      case when todo is null then '{}' else duebook.entries_about(todo, after) end as after
    from duebook.changes c
    where c.list_id = tops.list_id and c.made_at = tops.made_at and c.position = tops.position offset 0) part
  where tops.place <= size;

  return json_build_object(
    'lists', coalesce(scope.lists, (select json_agg(l) from duebook.my_lists l where id = any (part_lists)), '[]'),
    'todo_title', (select title from duebook.todos where id = todo),
    'parts', coalesce(parts, '[]'));
end $$;

grant execute on function duebook.read_history to authenticated;
