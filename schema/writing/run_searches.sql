-- The ids that each of a change's searches finds, best first, and how many more have its words only inside longer ones.
-- `ids` is all of them, or null once one search finds more than its `most`, or all more than `most_matches`.
create or replace function duebook.run_searches(searches jsonb, most_matches integer, out ids text[], out results json)
language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  search jsonb;
  scope duebook.todo_scope;
  found_ids text[];
  part_words bigint;
  each_result json[] := '{}';
begin
  ids := '{}';
  for search in select jsonb_array_elements(searches) loop
    scope := duebook.scope_for(search -> 'filter', clock);
    if search ? 'in_plan_order' then
      found_ids := (duebook.page_by_plan(search -> 'filter', scope, null, (search -> 'limit')::integer, clock)).ids;
      part_words := 0;
    else
      with matches as materialized (select * from duebook.matching_todos(search -> 'filter', scope, clock))
      select count(*) filter (where not whole), array(
        select id from matches where whole
        order by open_until = 'infinity' desc, equal desc, position desc limit (search -> 'limit')::integer)
      into part_words, found_ids from matches;
    end if;
    ids := ids || found_ids;
    if cardinality(found_ids) > (search -> 'most')::integer or cardinality(ids) > most_matches then
      ids := null;
      return;
    end if;
    each_result := each_result || json_build_object('ids', found_ids, 'part_words', part_words);
  end loop;
  results := to_json(each_result);
end $$;

grant execute on function duebook.run_searches to authenticated;
