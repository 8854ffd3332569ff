-- All that a change needs, as of one moment. It takes no lock: saving checks that the lists are still as loaded.
-- db/selection.py explains the request and the answer.
create or replace function duebook.load_draft(request jsonb) returns json language plpgsql stable set search_path = '' as $$
declare
  clock timestamptz := current_setting('duebook.now');
  me uuid := duebook.me();
  named_keys jsonb := coalesce(request -> 'list_keys', '[]');
  ids text[] := '{}';
  list_ids text[];
  lists json;
  searches json;
  undo json;
  earlier json;
  similar_todos json;
  comments json;
  time_entries json;
  personal jsonb;
  todos json;
  partly_hidden text[];
  with_timers text[];
  step record;
  notes_bytes bigint;
  text_length integer := request -> 'whole_length';
begin
  select json_agg(l), array_agg(id) filter (where named_keys ?| array[id, name_key] and deleted_at is null)
  into lists, list_ids from duebook.my_lists l;
  if request ? 'list_keys' and coalesce(cardinality(list_ids), 0) < jsonb_array_length(named_keys) then
    -- A name that is not there as typed may be there decorated, which only the server can tell.
    list_ids := array(select id from duebook.my_lists where deleted_at is null
      and (named_keys ?| array[id, name_key] or name_key ~ (request ->> 'list_pattern')));
  end if;

  if request ? 'ids' then
    ids := array(select jsonb_array_elements_text(request -> 'ids'));
  end if;
  if request ? 'searches' then
    step := duebook.run_searches(request -> 'searches', (request ->> 'most_matches')::integer);
    if step.ids is null then
      return json_build_object('lists', lists, 'too_many', true);
    end if;
    ids := ids || step.ids;
    searches := step.results;
  end if;
  if request ? 'adding' then
    step := duebook.find_similar(request -> 'adding', list_ids);
    ids := ids || step.same_ids;
    similar_todos := step.similar_todos;
  end if;
  if request ? 'undo' then
    step := duebook.find_undo(request -> 'undo');
    ids := ids || step.todo_ids;
    undo := step.target;
  end if;
  if request ? 'request_key' then
    select to_json(c) into earlier from (
      select id, made_at, author_id, subject_id, true as is_replay from duebook.recent_changes
      where request_key = request ->> 'request_key' and author_id = me limit 1) c;
  end if;
  if earlier is null and request ? 'fingerprint' then
    select to_json(c) into earlier from (
      select id, made_at, author_id, subject_id from duebook.changes
      where made_at > (request ->> 'since')::timestamptz and fingerprint = request ->> 'fingerprint'
      order by author_id = me desc, position desc limit 1) c
    where not duebook.is_reverted(c.id);
  end if;
  ids := ids || array_remove(array[earlier ->> 'subject_id'], null);

  if request ? 'personal' then
    personal := duebook.read_personal_settings() -> 'settings';
    ids := ids || array_remove(array[personal #>> '{timer,todo_id}'], null)
      || array(select jsonb_array_elements_text(personal #> '{day order,todo_ids}'));
  elsif ids <> '{}' then  -- closing a todo stops its timer
    personal := jsonb_strip_nulls(jsonb_build_object('timer', duebook.personal_setting('timer')));
  end if;

  if ids <> '{}' or request ?| '{links,repeats}' then
    list_ids := list_ids || array(select distinct list_id from duebook.todos where id = any (ids));
    if request ? 'repeats' then
      ids := ids || array(
        select id from duebook.todos where list_id = any (list_ids) and open_until = 'infinity' and repeat is not null);
    end if;
    ids := duebook.family_ids(ids, case when request ? 'links' then list_ids end);
    -- Most changes never look at notes, so where there are many, only their beginnings come unless all is asked for.
    select sum(octet_length(notes)) into notes_bytes from duebook.todos where id = any (ids);
    if notes_bytes > 1000000 and not request ? 'whole_notes' then
      text_length := request -> 'cut_length';
    elsif notes_bytes > (request -> 'most_notes')::bigint and (notes_bytes > 4 * (request -> 'most_notes')::bigint
      or (select sum(length(notes)) from duebook.todos where id = any (ids)) > (request -> 'most_notes')::bigint)
    then
      return json_build_object('lists', lists, 'too_many_notes', true);
    end if;
    select json_agg(json_strip_nulls(to_json(t))), array_agg(t.id) filter (where t.comment_count > 0) as commented_ids,
      array_agg(t.id) filter (where t.spent is not null and t.completed_at is not null) as timed_ids,
      array_agg(t.id) filter (where t.trashed_at is not null) as trashed_ids, bool_or(t.next_id is not null) as has_next into step
    from (
      select :loaded_columns, left(notes, text_length) as notes from duebook.todos
      where id = any (ids) and (trashed_at is null or trashed_at > clock - interval '30 days')) t;
    todos := step.json_agg;
    if step.trashed_ids is not null then
      partly_hidden := duebook.partly_hidden_todos(step.trashed_ids);
    end if;
    if step.has_next then  -- taking a tick back must not remove an occurrence that is being timed
      with_timers := duebook.timed_todos(ids);
    end if;
    if step.timed_ids is not null then  -- a completion that is sent again must not log its time twice
      select json_agg(c) into time_entries from duebook.comments c
      where todo_id = any (step.timed_ids) and made_at > clock - interval '10 minutes' and minutes is not null and (author_id = me) is true;
    end if;
    if step.commented_ids is not null then
      comments := duebook.comments_of(step.commented_ids, 1, (request -> 'cut_length')::integer);
    end if;
  end if;

  return json_build_object(
    'lists', lists, 'list_ids', list_ids, 'todos', todos, 'comments', comments, 'searches', searches, 'similar', similar_todos,
    'undo', undo, 'earlier', earlier, 'notes_cut', text_length < (request -> 'whole_length')::integer,
    'list_notes', case when request ? 'list_notes' then duebook.notes_of_lists(list_ids) end,
    'time_entries', time_entries, 'personal', personal, 'with_timers', with_timers,
    'partly_hidden', partly_hidden, 'order', case when request ? 'order' then duebook.order_around(ids, list_ids) end);
end $$;

grant execute on function duebook.load_draft to authenticated;
