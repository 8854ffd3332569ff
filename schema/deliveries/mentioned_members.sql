-- The members whom a text names with `@`, by their whole name or else its first word. The longest name that fits wins.
create or replace function duebook.mentioned_members(list text, comment text) returns setof uuid
language sql stable strict set search_path = '' as $$
  with names as materialized (
    select user_id, lower(spelling) as spelling, spelling = name as is_whole
    from duebook.member_names(list), unnest(array[name, split_part(name, ' ', 1)]) spelling where role is not null
  )
  -- An `@` straight after a Latin letter or a digit is part of an address.
  select distinct named.user_id from regexp_split_to_table(lower(comment), '(?<![a-z0-9])[@＠]') with ordinality piece (rest, place), lateral (
    select user_id from names
    where starts_with(rest, spelling) and substr(rest, length(spelling), 2) !~ '^[a-z0-9à-ɏа-я]{2}'
    order by length(spelling) desc, is_whole desc fetch first row with ties) named
  where place > 1
$$;
