-- The one path that writes todos, lists and settings, and so records every change. db/plans.py builds `plan`.
-- `default_list` stands in where the plan was made without knowing the list's id.
create or replace function duebook.save_change(plan jsonb, default_list text default null) returns json
language plpgsql set search_path = '' as $$
declare
  me uuid := duebook.me();
  clock timestamptz := current_setting('duebook.now');
  growth integer := plan -> 'growth';
  change jsonb := plan -> 'change';
  patches jsonb := plan -> 'todo_patches';
  change_position bigint;
  written bigint := 0;
  affected bigint;
begin
  if growth > 0 and (current_setting('duebook.near_todo_limit')::boolean or random() * 256 < growth) then
    perform duebook.check_room(growth, (plan -> 'most_todos')::integer);
  end if;

  if plan ? 'settings' then
    begin
      perform clock at time zone (plan #>> '{settings,timezone}');
    exception when invalid_parameter_value then
      raise 'This server does not know that time zone yet. Choose a nearby city with the same clocks.' using errcode = 'DB422';
    end;
    update duebook.profiles set display_name = plan #>> '{settings,display_name}', timezone = plan #>> '{settings,timezone}'
    where user_id = me;
  end if;

  if plan ? 'new_lists' then
    perform duebook.create_lists(plan -> 'new_lists');
  end if;

  if plan ? 'list_patches' then
    update duebook.lists l set (name, name_key, archived, deleted_at) =
      (select name, name_key, archived, deleted_at from jsonb_populate_record(l, patch))
    from jsonb_array_elements(plan -> 'list_patches') patch where l.id = patch ->> 'id';
    get diagnostics written = row_count;
  end if;

  if plan ? 'new_todos' then
    insert into duebook.todos (id, list_id, position, search, title, due_on, due_at, deadline, start, priority, tags, tag_keys,
      notes, repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
      due_shift, start_shift, floating_for, next_id, next_digest, added_by, added_at)
    select id, coalesce(default_list, list_id), coalesce(position, nextval('duebook.positions')), search, title,
      due_on, due_at, deadline, start, priority, coalesce(tags, '{}'), coalesce(tag_keys, '{}'),
      notes, repeat, coalesce(repeat_from_completion, false), series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
      coalesce(due_shift, 0), coalesce(start_shift, 0), floating_for, next_id, next_digest,
      case when added_by is not null then me end, coalesce(added_at, clock)
    from jsonb_populate_recordset(null::duebook.todos, plan -> 'new_todos');
  end if;

  if patches is not null then
    update duebook.todos t set (list_id, search, title, due_on, due_at, deadline, start, priority, tags, tag_keys,
      notes, repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
      due_shift, start_shift, floating_for, next_id, next_digest) = (
      select list_id, search, title, due_on, due_at, deadline, start, priority, tags, tag_keys,
        notes, repeat, repeat_from_completion, series, remind, minutes, parent_id, assignee_id, completed_at, trashed_at,
        due_shift, start_shift, floating_for, next_id, next_digest
      from jsonb_populate_record(t, patches -> t.id))
    where t.id = any (array(select jsonb_object_keys(patches)));
    get diagnostics affected = row_count;
    written := written + affected;
  end if;

  if plan ? 'removed_todos' then
    delete from duebook.todos where id = any (array(select jsonb_array_elements_text(plan -> 'removed_todos')));
    get diagnostics affected = row_count;
    written := written + affected;
  end if;

  -- Row-level security skips rows in silence, as when a member is removed in the middle of their change.
  if written <> (plan -> 'existing_rows')::bigint then
    raise insufficient_privilege;
  end if;

  if change is not null then
    change_position := nextval('duebook.positions');
    insert into duebook.changes (list_id, made_at, position, id, parts, author_id, action, undoes, reverts,
      fingerprint, subject_id, summary, before, after)
    select coalesce(default_list, part ->> 'list_id'), clock, change_position,
      change ->> 'id', jsonb_array_length(plan -> 'parts'), me, change ->> 'action', change ->> 'undoes', change ? 'reverts',
      change ->> 'fingerprint', change ->> 'subject_id', part ->> 'summary', part -> 'before', part -> 'after'
    from jsonb_array_elements(plan -> 'parts') part;
  end if;
  return 'null';
end $$;

grant execute on function duebook.save_change to authenticated;
