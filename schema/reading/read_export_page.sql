-- The next todos of the export that open_export_cursor began, about `bytes` of them, each with its comments. Null at the end.
create or replace function duebook.read_export_page(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  todos refcursor := 'export';
  room bigint := request -> 'bytes';
  todo json;
  page json[];
begin
  while room > 0 loop
    fetch todos into todo;
    exit when not found;
    page := array_append(page, todo);
    room := room - pg_column_size(todo);
  end loop;
  return array_to_json(page);
end $$;

grant execute on function duebook.read_export_page to authenticated;
