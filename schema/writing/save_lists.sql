-- Saving, for lists: makes the `new` ones, and writes the changed columns of `patches` and of the caller's `preferences`.
create or replace function duebook.save_lists(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  written bigint;
begin
  perform duebook.create_lists(request -> 'new');
  update duebook.lists l set (name, name_key, archived, deleted_at, sections, notes, start, someday) =
    (select name, name_key, archived, deleted_at, sections, notes, start, someday from jsonb_populate_record(l, patch))
  from jsonb_array_elements(request -> 'patches') patch where l.id = patch ->> 'id';
  get diagnostics written = row_count;
  -- Row-level security skips rows in silence.
  if written <> jsonb_array_length(request -> 'patches') then
    raise insufficient_privilege;
  end if;
  update duebook.members m set (muted, folder, folder_key) = (select muted, folder, folder_key from jsonb_populate_record(m, patch))
  from jsonb_array_elements(request -> 'preferences') patch where (m.user_id, m.list_id) = (duebook.me(), patch ->> 'id');
  if exists (
    select from duebook.my_lists where deleted_at is null and request -> 'new_names' ? name_key
    group by name_key having count(*) > 1)
  then
    raise 'A list of that name was made meanwhile.' using errcode = 'DB409';
  end if;
  return 'null';
end $$;

grant execute on function duebook.save_lists to authenticated;
