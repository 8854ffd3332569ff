-- The titles, by id, of the todos that closing these has made ready: those that waited for them, and their parents.
create or replace function duebook.read_unblocked(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  list_ids text[] := array(select jsonb_array_elements_text(request -> 'list_ids'));
  closed jsonb := request -> 'closed';
  candidates text[] := array(select jsonb_array_elements_text(request -> 'parent_ids')) || duebook.with_subtasks(array(
    select id from duebook.todos
    where list_id = any (list_ids) and open_until = 'infinity' and blocked_by <> '{}' and closed ?| blocked_by));
begin
  if candidates = '{}' then
    return '{}';
  end if;
  candidates := (duebook.page_by_plan(
    jsonb_build_object('ready', true, 'ids', candidates),
    row(list_ids, 'infinity', 'infinity', null, duebook.read_my_lists('{}'))::duebook.todo_scope,
    null, (request -> 'limit')::integer, clock)).ids;
  return (
    select coalesce(json_object_agg(id, title order by array_position(candidates, id collate "default")), '{}')
    from duebook.todos where id = any (candidates));
end $$;

grant execute on function duebook.read_unblocked to authenticated;
