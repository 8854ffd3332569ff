create or replace function duebook.create_lists(new_lists jsonb) returns void
language plpgsql security definer set search_path = '' as $$
begin
  with created as (
    insert into duebook.lists (id, name, name_key, archived, deleted_at, sections, notes, start, someday)
    select id, name, name_key, archived, deleted_at, coalesce(sections, '{}'), notes, start, coalesce(someday, false)
    from jsonb_populate_recordset(null::duebook.lists, new_lists) returning *
  )
  insert into duebook.members (user_id, list_id, role, name, name_key)
  select duebook.me(), id, 'owner', name, name_key from created;
end $$;

grant execute on function duebook.create_lists to authenticated;
