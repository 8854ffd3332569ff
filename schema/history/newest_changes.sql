-- The keys of the parts of the caller's newest changes, in one list or in all; with `todo`, of those about it.
-- It has its owner's rights because the policy's array of lists would be sorted again for each list's look-up. It
-- gives only keys, only from my_list_ids, and read_history reads the rows under the policy.
create or replace function duebook.newest_changes(
  only_lists text[], since timestamptz, before_time timestamptz, before_position bigint, todo text, size integer,
  out list_ids text[], out positions bigint[], out oldest timestamptz)
language plpgsql stable security definer set search_path = '' as $$
declare
  joined jsonb := duebook.my_joining_positions();
  depth integer;
begin
  list_ids := array(select id from duebook.my_list_ids('viewer') id where only_lists is null or id = any (only_lists));
  -- Of many lists, only those whose latest change makes the page can have more on it.
  foreach depth in array case when cardinality(list_ids) > size and todo is null then array[1, size] else array[size] end loop
    select array_agg(list_id), array_agg(position), min(made_at) into list_ids, positions, oldest
    from (
      select top.*, dense_rank() over (order by made_at desc, position desc) as place
      from unnest(list_ids) list(id), lateral (
        select list_id, made_at, position from duebook.recent_changes
        where list_id = list.id and made_at between since and before_time and (made_at, position) < (before_time, before_position)
          and position > coalesce((joined -> list.id)::bigint, 0)
          and (todo is null or before ? todo or after ? todo
            or jsonb_path_exists(before || after, '$.*.todo_id ? (@ == $id)', jsonb_build_object('id', todo)))
        order by made_at desc, position desc limit depth) top) tops
    where place <= size;
  end loop;
end $$;

grant execute on function duebook.newest_changes to authenticated;
