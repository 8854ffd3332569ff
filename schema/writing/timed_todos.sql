-- Those of these todos on which a timer runs that the caller cannot read. It does not say whose, or since when.
create or replace function duebook.timed_todos(ids text[]) returns text[]
language plpgsql stable security definer set search_path = '' as $$
declare
  list_ids text[] := array(
    select distinct list_id from duebook.todos where id = any (ids) and list_id in (select duebook.my_list_ids('editor')));
begin
  return array(
    select t.id from duebook.personal_settings s,
      lateral (select id, list_id from duebook.todos where id = s.value ->> 'todo_id' offset 0) t
    where s.key = 'timer' and s.list_id = any (array(
        select theirs.list_id from duebook.members m join duebook.members theirs using (user_id)
        where m.list_id = any (list_ids) and m.role <> 'viewer' and (user_id <> duebook.me() or not duebook.has_right('all_lists'))))
      and t.id = any (ids) and t.list_id = any (list_ids));
end $$;

grant execute on function duebook.timed_todos to authenticated;
