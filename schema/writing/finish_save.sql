-- Saving, last step: removes what goes for good, checks the quota, and records the change.
create or replace function duebook.finish_save(plan jsonb) returns json language plpgsql set search_path = '' as $$
declare
  change jsonb := plan -> 'change';
  change_position bigint;
  removed bigint := 0;
  affected bigint;
begin
  if plan ? 'removed_comments' then
    delete from duebook.comments where id = any (array(select jsonb_array_elements_text(plan -> 'removed_comments')));
    get diagnostics removed = row_count;
  end if;
  if plan ? 'removed_todos' then
    delete from duebook.todos where id = any (array(select jsonb_array_elements_text(plan -> 'removed_todos')));
    get diagnostics affected = row_count;
    removed := removed + affected;
  end if;
  -- Row-level security skips rows in silence.
  if removed <> (plan -> 'removed')::bigint then
    raise insufficient_privilege;
  end if;

  if plan ? 'quota' then
    perform duebook.check_quota(plan -> 'quota');
  end if;
  if change is not null then
    change_position := nextval('duebook.positions');
    insert into duebook.changes (list_id, made_at, position, id, parts, author_id, action, undoes, reverts,
      fingerprint, subject_id, request_key, assistant, summary, outline, before, after)
    select part ->> 'list_id', (plan ->> 'made_at')::timestamptz, change_position, change ->> 'id',
      jsonb_array_length(plan -> 'parts'), duebook.me(), change ->> 'action', change ->> 'undoes', change ? 'reverts',
      change ->> 'fingerprint', change ->> 'subject_id', change ->> 'request_key',
      case when not change ? 'from_app' then nullif(current_setting('duebook.assistant'), '') end,
      part ->> 'summary', part -> 'outline', part -> 'before', part -> 'after'
    from jsonb_array_elements(plan -> 'parts') part;
  end if;
  if current_setting('duebook.watched', true) <> '' then
    perform duebook.record_events(plan -> 'parts');
  end if;
  return 'null';
end $$;

grant execute on function duebook.finish_save to authenticated;
