create or replace function duebook.scope_of(filter jsonb, clock timestamptz) returns duebook.scope
language plpgsql stable set search_path = '' as $$
declare
  scope duebook.scope;
  status text := filter ->> 'status';
  list_key text := filter ->> 'list_key';
  reaches_archive boolean := filter ?| '{ids,parent,floating}';
begin
  select json_agg(l), array_agg(l.id) filter (where case
      when list_key is null then reaches_archive or not l.archived or l.deleted_at is not null
      else l.name_key = list_key and (l.deleted_at is null or status = 'trashed') end)
  into scope.lists, scope.list_ids from duebook.my_lists l;

  scope.open_from := case status
    when 'open' then 'infinity'
    when 'current' then date_trunc('day', clock, current_setting('duebook.timezone'))
    when 'completed' then '0001-01-01'
    when 'all' then '0001-01-01'
    else '-infinity' end;
  scope.open_to := case status when 'trashed' then '-infinity' when 'completed' then '10000-01-01' else 'infinity' end;
  return scope;
end $$;

grant execute on function duebook.scope_of to authenticated;
