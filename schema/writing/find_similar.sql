-- For todos about to be added: the caller's open ones with the very same titles, among which a retry finds its first
-- try, and open todos of the named lists whose titles hold or lie in a new one. Only so many of those are looked at.
create or replace function duebook.find_similar(adding jsonb, list_ids text[], out same_ids text[], out similar_todos json)
language plpgsql stable set search_path = '' set enable_bitmapscan = off set enable_sort = off as $$
declare
  me uuid := duebook.me();
  titles text[];
  keys text[];
  since timestamptz;
begin
  select a.* into titles, keys, since from jsonb_to_record(adding) a (titles text[], keys text[], since timestamptz);
  select json_agg(json_build_array(id, list_id, title)), array_agg(id) filter (where is_retry)
  into similar_todos, same_ids
  from (
    -- While the table is small, reading all of todos_by_due looks as cheap, and that plan would be kept. With sorting
    -- switched off, only todos_by_title gives this order.
    (select id, list_id, title, added_at > since as is_retry from duebook.todos
      where title = any (titles) and added_by = me and open_until = 'infinity' order by title)
    union all
    select id, list_id, title, false from unnest(list_ids) list(wanted), lateral (
      select id, list_id, title, split_part(search, E'\n', 1) as key from duebook.todos
      where list_id = wanted and open_until = 'infinity' limit 300) some_open
    where case when cardinality(keys) = 1 then strpos(key, keys[1]) > 0 or strpos(keys[1], key) > 0
      else exists (select from unnest(keys) new_key where strpos(key, new_key) > 0 or strpos(new_key, key) > 0) end) found;
end $$;

grant execute on function duebook.find_similar to authenticated;
