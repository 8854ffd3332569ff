-- One page of todos, with what showing them needs: their parents and blockers, their comments, and the lists.
create or replace function duebook.read_todos(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  filter jsonb := request -> 'filter';
  bookmark jsonb := request -> 'after';
  size integer := (request -> 'limit')::integer + 1;  -- one more tells whether there are more
  text_length integer := request -> 'text_length';
  as_of timestamptz := request ->> 'as_of';
  scope duebook.todo_scope := duebook.scope_for(filter, as_of);
  page duebook.todo_page;
  has_more boolean;
  todos json;
  parent_ids text[];
  commented_ids text[];
  has_blockers boolean;
  related json;
  progress json;
  comments json;
begin
  if request ->> 'sort' = 'plan' then
    page := duebook.page_by_plan(filter, scope, bookmark, size, as_of);
  elsif request ->> 'sort' = 'newest' then
    page := duebook.page_by_age(filter, scope, bookmark, size, as_of);
  elsif bookmark is null and filter ->> 'status' in ('open', 'current') then
    if filter - '{status,list,list_id}'::text[] = '{}' then
      page := duebook.first_page_by_due(scope, size);
    elsif scope.open_count > 1000 then  -- with fewer, looking at all is as quick
      page := duebook.first_page_by_ids(filter, scope, size, as_of);
    end if;
  end if;
  if page.total is null then
    page := duebook.page_by_due(filter, scope, bookmark, size, as_of);
  end if;

  has_more := cardinality(page.ids) = size;
  page.ids := page.ids[:size - 1];

  -- Writing JSON is paid for by the column, so a todo whose other columns are all blank leaves them out.
  -- `offset 0` has each looked up in its turn, which keeps their order.
  select json_agg(t.todo), array_agg(t.parent_id) filter (where t.parent_id is not null),
    array_agg(wanted) filter (where t.has_comments), bool_or(t.is_blocked)
  into todos, parent_ids, commented_ids, has_blockers
  from unnest(page.ids) wanted, lateral (
    select case when num_nonnulls(:unusual_values) = 0 then to_json(usual) else to_json(shown) end as todo,
      t.parent_id, t.comment_count > 0 as has_comments, t.blocked_by <> '{}' as is_blocked
    from duebook.todos t,
      lateral (select :usual_columns, left(t.notes, text_length) as notes) usual,
      lateral (select :shown_columns, left(t.notes, text_length) as notes) shown
    where t.id = wanted offset 0) t;

  if has_blockers or parent_ids is not null then
    parent_ids := duebook.with_parents(parent_ids);
    select json_agg(t) into related
    from (
      select id, list_id, title, parent_id, start, someday, blocked_by, completed_at, trashed_at from duebook.todos
      where id = any (parent_ids || array(select unnest(blocked_by) from duebook.todos where id = any (page.ids || parent_ids)))) t;
  end if;
  if request ? 'count_subtasks' then
    select json_object_agg(parent_id, array[done, subtasks]) into progress
    from (
      select parent_id, count(completed_at) as done, count(*) as subtasks from duebook.todos
      where parent_id = any (page.ids) and trashed_at is null group by parent_id) counted;
  end if;
  if commented_ids is not null then
    comments := duebook.comments_of(commented_ids, (request -> 'comments')::integer, text_length, (request ->> 'oldest_comments')::integer,
      case when request -> 'comments' = '1' then array(select jsonb_array_elements_text(filter -> 'patterns')) end);
  end if;

  return json_build_object(
    'total', page.total, 'has_more', has_more, 'places', page.places, 'sort', request -> 'sort', 'as_of', request -> 'as_of',
    'closed_until', coalesce((bookmark ->> 'closed_until')::timestamptz, page.last_completion, '1900-01-01Z'),
    'lists', scope.lists, 'todos', coalesce(todos, '[]'), 'related', coalesce(related, '[]'), 'progress', coalesce(progress, '{}'),
    'comments', coalesce(comments, '[]'),
    'personal', case when request ? 'personal' then duebook.read_personal_settings() end,
    'list_notes', case when request ? 'list_notes' then duebook.notes_of_lists(scope.list_ids) end);
end $$;

grant execute on function duebook.read_todos to authenticated;
