-- Saving, step three: `patches` holds the changed columns by id. A large change calls it several times.
create or replace function duebook.update_todo_rows(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  patches jsonb := request -> 'patches';
  ids text[] := array(select jsonb_object_keys(patches));
  changed timestamptz := request ->> 'changed_at';
  written bigint;
begin
  -- Column by column, not through a whole row: so long notes that stay the same are not stored again.
  -- `offset 0` looks each patch up once, not once a column.
  update duebook.todos t set changed_at = coalesce(changed, t.changed_at), (:written_columns) = (
    select :patched_values
    from (select patches -> t.id as patch offset 0) p, jsonb_populate_record(null::duebook.todos, patch) new)
  where t.id = any (ids);
  get diagnostics written = row_count;
  -- Row-level security skips rows in silence.
  if written <> cardinality(ids) then
    raise insufficient_privilege;
  end if;
  return 'null';
end $$;

grant execute on function duebook.update_todo_rows to authenticated;
