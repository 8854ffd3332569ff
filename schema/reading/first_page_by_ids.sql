-- The first page of open todos for a filter that filter_ids answers alone, as page_by_due would give it, but without
-- reading every match. Null for any other filter, and if the first todos by due hold too few matches to fill it.
create or replace function duebook.first_page_by_ids(filter jsonb, scope duebook.todo_scope, size integer, clock timestamptz)
returns duebook.todo_page language plpgsql stable set search_path = '' set plan_cache_mode = force_custom_plan as $$
declare
  conditions jsonb := filter - '{status,list,list_id}'::text[];
  days jsonb := jsonb_path_query_first(filter, '$.days.*');
  is_agenda boolean := conditions - 'days' = '{"started": true}' and days - 'dated_to' = '{}' and filter ->> 'status' = 'open';
  ids record;
  page duebook.todo_page;
begin
  if (is_agenda or conditions in ('{"ready": true}', '{"overdue": true}')) is not true then
    return null;
  end if;
  ids := duebook.filter_ids(filter, scope.list_ids, clock);
  scope.open_from := 'infinity';
  page := duebook.first_page_by_due(scope, size + 100 + coalesce(cardinality(ids.excluded), 0));
  if is_agenda then
    page.ids := (duebook.day_order(clock)).ids || page.ids;
  end if;
  page.ids := array(
    select id from unnest(page.ids) with ordinality top(id, place)
    where id = any (ids.included) or id <> all (ids.excluded) group by id order by min(place) limit size);
  -- `is true` leaves the ids as the only condition that an index can serve.
  page.total := coalesce(cardinality(ids.included), page.total - (
    select count(*) from duebook.todos where id = any (ids.excluded) and (open_until = 'infinity') is true));
  return case when cardinality(page.ids) = least(size, page.total) then page end;
end $$;

grant execute on function duebook.first_page_by_ids to authenticated;
