-- Saving, for the caller's own settings: `values` has the changed ones by key, and null for those that go.
create or replace function duebook.save_personal_settings(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.personal_settings where list_id = request ->> 'list_id' and request -> 'values' -> key = 'null';
  insert into duebook.personal_settings
  select request ->> 'list_id', key, value from jsonb_each(request -> 'values') where value <> 'null'
  on conflict (list_id, key) do update set value = excluded.value;
  return 'null';
end $$;

grant execute on function duebook.save_personal_settings to authenticated;
