-- An occurrence and the next exchange their resources, and so does each subtask and its copy, known by its title.
create or replace function duebook.swap_resource_trees(giver_id text, taker_id text) returns void
language plpgsql set search_path = '' as $$
declare
  pair record;
begin
  perform duebook.swap_resources(giver_id, taker_id);
  for pair in
    with subtasks as (
      select id, parent_id, title, row_number() over (partition by parent_id, title order by coalesce(rank, position)) as nth
      from duebook.todos where parent_id = any (array[giver_id, taker_id]) and trashed_at is null and next_id is null)
    select original.id as original_id, copy.id as copy_id from subtasks original join subtasks copy using (title, nth)
    where original.parent_id = giver_id and copy.parent_id = taker_id
  loop
    perform duebook.swap_resource_trees(pair.original_id, pair.copy_id);
  end loop;
end $$;
