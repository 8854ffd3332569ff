-- The latest `most` comments of each todo, or of its `oldest` so many, cut to `text_length`. All together stay
-- within what any reply could show. Those that match the most `patterns` of a search count as the latest.
create or replace function duebook.comments_of(
  ids text[], most integer, text_length integer, oldest integer default null, patterns text[] default null)
returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select json_agg(json_build_object(
      'id', id, 'todo_id', todo_id, 'text', left(text, text_length), 'author_id', author_id, 'made_at', made_at,
      'imported', imported)
      order by made_at, position)
    from (
      select *, sum(least(octet_length(text), 4 * text_length)) over (order by recency, todo_id) as bytes
      from unnest(ids) todo(wanted), lateral (
        select *, row_number() over (order by matches desc, made_at desc, position desc) as recency
        from (
          select *, (select count(*) from unnest(patterns) pattern where search like pattern) as matches
          from duebook.comments where todo_id = wanted and minutes is null order by made_at, position limit oldest) c
        order by recency limit most) latest) counted
    where bytes < 1000000 or recency = 1);
end $$;

grant execute on function duebook.comments_of to authenticated;
