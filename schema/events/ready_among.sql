-- Those of these todos that are ready, by a user's calendar.
create or replace function duebook.ready_among(ids text[], person uuid, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
declare
  list_ids text[];
begin
  select array_agg(id), array_agg(distinct list_id) into ids, list_ids from duebook.todos
  where id = any (ids) and (open_until = 'infinity') is true;
  return array(select unnest(ids) except select unnest(duebook.unready_todos(list_ids, duebook.local_day(person, clock), clock)));
end $$;
