-- For placing a todo after one of `ids`, or first: the ranks that follow theirs and the first of each list, and a
-- number beyond every rank so far.
create or replace function duebook.order_around(ids text[], list_ids text[]) returns json
language plpgsql stable set search_path = '' as $$
begin
  return json_build_object(
    'end', nextval('duebook.positions'),
    'ranks', array(
      select json_build_array(list_id, rank) from (
        select list_id, rank, lag(is_loaded, 1, true) over (partition by list_id order by rank) as is_neighbour
        from (
          select list_id, coalesce(rank, position) as rank, bool_or(loaded.id is not null) as is_loaded
          from duebook.todos t left join (select distinct unnest(ids) as id) loaded on loaded.id = t.id
          where list_id = any (list_ids) group by 1, 2) ranks) marked
      where is_neighbour));
end $$;

grant execute on function duebook.order_around to authenticated;
