-- Takes the locks, then loads what a change needs. db/selection.py explains the request.
create or replace function duebook.load_for_change(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  me uuid := duebook.me();
  ids text[] := array(select jsonb_array_elements_text(request -> 'ids'));
  room integer := request -> 'most_matches';
  wanted jsonb;
  found_ids text[];
  matches json[] := '{}';
  earlier record;
begin
  perform duebook.lock_shared_lists(request -> 'only_lists');

  for wanted in select jsonb_array_elements(request -> 'searches') loop
    if (wanted ? 'fallback' and found_ids <> '{}') or exists (select from duebook.todos where id = wanted ->> 'unless_id') then
      found_ids := '{}';
    else
      found_ids := array(
        select id from duebook.matching(wanted -> 'filter', duebook.scope_of(wanted -> 'filter', clock), clock)
        order by position desc limit (wanted ->> 'limit')::integer);
    end if;
    room := room - cardinality(found_ids);
    if cardinality(found_ids) > (wanted ->> 'most')::integer or room < 0 then
      return json_build_object('too_many', true, 'lists', duebook.read_lists('{}'));
    end if;
    matches := matches || to_json(found_ids);
    ids := ids || found_ids;
  end loop;

  if request ? 'added_titles' then
    ids := ids || array(
      select t.id from jsonb_array_elements_text(request -> 'added_titles') added(title), lateral (
        select id from duebook.todos
        where title = added.title and added_by = me and open_until = 'infinity'
          and added_at > (request ->> 'since')::timestamptz offset 0) t);
  end if;

  if request ? 'fingerprint' then
    select id, made_at, author_id, subject_id into earlier from duebook.changes
    where made_at > (request ->> 'since')::timestamptz and fingerprint = request ->> 'fingerprint'
      and (author_id = me or request ? 'by_anyone')
    order by author_id = me desc, position desc limit 1;
    if found and not duebook.is_reverted(earlier.id) then
      return json_build_object('lists', duebook.read_lists('{}'), 'matches', matches, 'earlier', earlier,
        'todos', duebook.families(ids || earlier.subject_id));
    end if;
  end if;
  return json_build_object('lists', duebook.read_lists('{}'), 'matches', matches, 'todos', duebook.families(ids));
end $$;

grant execute on function duebook.load_for_change to authenticated;
