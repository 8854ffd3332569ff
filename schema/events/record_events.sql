-- After a change, and in its transaction: queues its events for the subscriptions that watch_lists noted.
-- `parts` is the change as history keeps it, and null for a claim. An undo only makes todos ready.
create or replace function duebook.record_events(parts jsonb) returns void
language plpgsql security definer set search_path = '' as $$
declare
  watched jsonb := current_setting('duebook.watched');
  action text := current_setting('duebook.action');
  clock timestamptz := duebook.writer_clock();
  before jsonb := (select jsonb_object_agg(key, value) from jsonb_array_elements(parts) p (part), jsonb_each(part -> 'before'));
  after jsonb := (select jsonb_object_agg(key, value) from jsonb_array_elements(parts) p (part), jsonb_each(part -> 'after'));
  changed text[] := array(select jsonb_object_keys(after));
  s duebook.subscriptions;
  lists text[];
  todo_ids text[];
  comment_ids text[];
begin
  -- One that is being deleted is passed over, or its foreign key would refuse the user's change.
  for s in select * from duebook.subscriptions where id = any (array(select jsonb_object_keys(watched))) for key share skip locked loop
    continue when action = 'undo' and s.event <> 'todo.ready';
    lists := duebook.subscribed_lists(s, clock);
    comment_ids := null;
    if s.event = 'todo.commented' then
      select array_agg(todo_id), array_agg(id) into todo_ids, comment_ids from duebook.comments
      where not imported and id = any (array(
        select substr(key, 9) from unnest(changed) key where key like 'comment %' and not after -> key ? 'minutes'));  -- no time entry
    else
      todo_ids := array(
        select id from duebook.todos t, lateral (select before -> id as was, after -> id as now offset 0) edit,
          lateral (select was is null as is_new,
            -- Moved in from a list that is not covered, or given the tag.
            was ->> 'list_id' <> all (lists) or not was -> 'tags' ? tags[array_position(tag_keys, s.tag_key)] as has_entered) how
        where id = any (changed) and case s.event
          -- A repeat's next occurrence has no `added_by`, and is assigned anew only in a rotation.
          when 'todo.added' then has_entered or (is_new and (action = 'import' or added_by is not null))
          when 'todo.assigned' then assignee_id is not null and open_until = 'infinity'
            and case when is_new then added_by is not null or rotation <> '{}' else was ->> 'assignee_id' is distinct from now ->> 'assignee_id' end
          when 'todo.completed' then not is_new and now ->> 'completed_at' is not null and was ->> 'completed_at' is null
          when 'todo.ready' then is_new or has_entered or coalesce(was ->> 'completed_at', was ->> 'trashed_at') is not null
            or (s.mine and was ->> 'assignee_id' <> s.user_id::text)
        end);
    end if;
    if s.event = 'todo.ready' then
      todo_ids := duebook.ready_among(todo_ids || array(select jsonb_array_elements_text(watched -> s.id)), s.user_id, clock);
    end if;
    perform duebook.queue_events(s, todo_ids, comment_ids, duebook.me(), duebook.reminder_clock(clock));
  end loop;
  perform set_config('duebook.watched', '', true);
end $$;

grant execute on function duebook.record_events to authenticated;
