-- The part of a filter that an index answers. db/filters.py builds `filter`.
create or replace function duebook.scope_for(filter jsonb, clock timestamptz) returns duebook.todo_scope
language plpgsql stable set search_path = '' set enable_bitmapscan = off as $$
declare
  scope duebook.todo_scope;
  status text := filter ->> 'status';
  wanted_key text := filter #>> '{list,key}';
  wanted_id text := filter ->> 'list_id';
  wanted_folder text;
  reaches_archive boolean := filter ? 'with_archived';
begin
  if filter ? 'folder' then
    wanted_folder := duebook.stored_key(filter -> 'folder', array(select folder_key from duebook.my_lists));
  end if;
  for attempt in 1..2 loop
    select json_agg(l), array_agg(l.id) filter (where chosen), sum(l.open) filter (where chosen)
    into scope.lists, scope.list_ids, scope.open_count
    from duebook.my_lists l, lateral (select case
      when wanted_id is not null then l.id = wanted_id
      when wanted_key is not null then l.name_key = wanted_key and (l.deleted_at is null or status = 'trashed')
      else reaches_archive or not l.archived or l.deleted_at is not null end
      and (wanted_folder is null or l.folder_key = wanted_folder) as chosen) choice;
    exit when scope.list_ids is not null or wanted_key is null;
    wanted_key := duebook.stored_key(filter -> 'list', array(select name_key from duebook.my_lists where deleted_at is null));
  end loop;

  scope.open_from := case status
    when 'open' then 'infinity'
    when 'current' then date_trunc('day', clock, current_setting('duebook.timezone'))
    when 'completed' then '0001-01-01'
    when 'all' then '0001-01-01'
    else '-infinity' end;
  scope.open_to := case status when 'trashed' then '-infinity' when 'completed' then '10000-01-01' else 'infinity' end;
  return scope;
end $$;

grant execute on function duebook.scope_for to authenticated;
