-- Saving, step two. A large change calls it several times.
create or replace function duebook.insert_todos(new_todos jsonb) returns json language plpgsql set search_path = '' as $$
begin
  insert into duebook.todos (id, position, :written_columns)
  select id, coalesce(position, nextval('duebook.positions')), :inserted_values
  from jsonb_populate_recordset(null::duebook.todos, new_todos);
  return 'null';
end $$;

grant execute on function duebook.insert_todos to authenticated;
