-- Begins an export, within a transaction: gives the caller's lists and personal settings, and opens a cursor on their
-- todos for read_export_page. All are as of one moment, and no value has to hold a whole account.
create or replace function duebook.open_export_cursor(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  todos refcursor := 'export';
begin
  open todos no scroll for
    select json_build_array(json_strip_nulls(to_json(t)), case when t.comment_count > 0 or t.spent is not null then (
      select json_agg(c order by c.made_at, c.position) from duebook.comments c where c.todo_id = t.id) end)
    from (
      select :loaded_columns, notes from duebook.todos
      where list_id = any (array(select duebook.my_list_ids('viewer')))
        and (trashed_at is null or trashed_at > current_setting('duebook.now')::timestamptz - interval '30 days')
      order by case when section is not null then array_position((select sections from duebook.lists where id = list_id), section) end
        nulls first, coalesce(rank, position), position) t;
  return json_build_array(
    (select json_agg(l order by not l.inbox, l.name_key) from (
      select m.*, notes from duebook.my_lists m join duebook.lists using (id)) l),
    duebook.read_personal_settings());
end $$;

grant execute on function duebook.open_export_cursor to authenticated;
