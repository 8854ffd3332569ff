-- The lists and the todos that the caller can see, the trash included, as of one moment.
create or replace function duebook.export_account(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return json_build_array((
    select json_agg(l order by not l.inbox, l.name_key) from duebook.my_lists l
  ), (
    select coalesce(json_agg(json_strip_nulls(to_json(t))), '[]') from (
      select id, list_id, title, due_on, due_at, deadline, start, priority, tags, notes, repeat, series, remind, minutes,
        parent_id, assignee_id, completed_at, trashed_at, floating_for, next_id, added_at,
        -- Left out when empty, which halves what is sent.
        nullif(repeat_from_completion, false) as repeat_from_completion,
        nullif(due_shift, 0) as due_shift, nullif(start_shift, 0) as start_shift
      from duebook.todos
      where list_id = any (array(select list_id from duebook.members))
        and (trashed_at is null or trashed_at > current_setting('duebook.now')::timestamptz - interval '30 days')
      order by position) t));
end $$;

grant execute on function duebook.export_account to authenticated;
