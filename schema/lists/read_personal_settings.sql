-- All of them by key, and the todo that the timer runs on, unless that is out of reach by now.
create or replace function duebook.read_personal_settings() returns jsonb language plpgsql stable set search_path = '' as $$
declare
  settings jsonb := (
    select coalesce(jsonb_object_agg(key, value), '{}') from duebook.personal_settings
    where list_id = any (array(select duebook.my_list_ids('viewer'))));
begin
  return jsonb_build_object('settings', settings, 'timed_todo', (
    select to_jsonb(t) from (
      select id, list_id, title, completed_at, trashed_at from duebook.todos where id = settings #>> '{timer,todo_id}') t));
end $$;

grant execute on function duebook.read_personal_settings to authenticated;
