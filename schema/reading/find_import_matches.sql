-- The todos that a file's may be the same as. Those with one of its ids can be in any list; the rest are in the lists
-- that it names, or in one to which such a todo has moved. `sources`, `own_ids` and `titles` are objects used as sets.
-- A large file sends no titles, and gets all of those lists. `matched` has the ids that import_matches adds.
create or replace function duebook.find_import_matches(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  sources jsonb := request -> 'sources';
  own_ids jsonb := request -> 'own_ids';
  titles jsonb := request -> 'titles';
  list_ids text[] := array(select jsonb_array_elements_text(request -> 'list_ids'));
  trashed_since timestamptz := case when (request -> 'with_trash')::boolean
    then current_setting('duebook.now')::timestamptz - interval '30 days' else 'infinity' end;
  matched jsonb := (
    select coalesce(jsonb_object_agg(todo_id, source_ids), '{}') from duebook.import_matches
    where user_id = duebook.me() and sources ?| source_ids);
begin
  if sources <> '{}' then
    list_ids := list_ids || array(
      select distinct list_id from duebook.todos
      where list_id = any (array(select duebook.my_list_ids('viewer'))) and (sources ? source_id or own_ids ? id or matched ? id));
  end if;
  return json_build_object('source_ids', matched,
    'row_ids_since', (select row_ids_since from duebook.profiles where user_id = duebook.me()), 'todos', (
    select coalesce(json_strip_nulls(json_agg(t order by position)), '[]')
    from (
      select id, list_id, parent_id, position, title, due_on, due_at, repeat, completed_at, trashed_at, source_id, added_by
      from duebook.todos
      where list_id = any (list_ids) and (trashed_at is null or trashed_at > trashed_since)
        and (titles is null or titles ? title or sources ? source_id or own_ids ? id or matched ? id)) t));
end $$;

grant execute on function duebook.find_import_matches to authenticated;
