-- Hides those of these todos that are closed from CalDAV clients, and has clients read the others again.
create or replace function duebook.clear_resources(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  ids text[] := array(select jsonb_array_elements_text(request));
begin
  insert into duebook.caldav_resources
  select id, id, id || '.ics', null, completed_at from duebook.todos where id = any (ids) and completed_at is not null
  on conflict (todo_id) do update set cleared_completion = excluded.cleared_completion;
  update duebook.todos set revision = revision where id = any (ids);
  return 'null';
end $$;

grant execute on function duebook.clear_resources to authenticated;
