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
  newest record;
begin
  if request -> 'filter' ?| '{list,list_id}' then
    scope := duebook.scope_for(request -> 'filter', clock);
    scope.list_ids := coalesce(scope.list_ids, '{}');
  end if;

  newest := duebook.newest_changes(scope.list_ids, since, before_time, before_position, todo, size);
  select json_agg(part order by made_at desc, place desc) into parts
  from (
    select id, list_id, position as place, made_at, author_id, action, undoes, reverts, c.parts, summary, outline, assistant,
      (credential::text = current_setting('duebook.credential')) is true as this_credential,
      duebook.is_reverted(coalesce(undoes, id)) <> reverts as undone,
      case when todo is null then '{}' else duebook.entries_about(todo, before) end as before,
      case when todo is null then '{}' else duebook.entries_about(todo, after) end as after
    from duebook.changes c
    where list_id = any (newest.list_ids) and made_at between newest.oldest and before_time
      -- `is true` keeps this one scan, and not one for each key.
      and ((list_id, position) in (select * from unnest(newest.list_ids, newest.positions))) is true) part;

  return json_build_object(
    'lists', coalesce(scope.lists, (select json_agg(l) from duebook.my_lists l where id = any (newest.list_ids)), '[]'),
    'todo_title', (select title from duebook.todos where id = todo),
    'parts', coalesce(parts, '[]'));
end $$;

grant execute on function duebook.read_history to authenticated;
