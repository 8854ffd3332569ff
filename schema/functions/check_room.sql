-- Counting on every add would cost more than the add. Counting about once in 256 added todos notices
-- a user who comes within 10,000 of the limit (a miss has odds of e^-39), and from there every add counts.
create or replace function duebook.check_room(growth integer, most integer) returns void language plpgsql set search_path = '' as $$
declare
  me uuid := duebook.me();
  total bigint := growth + (
    select count(*) from duebook.todos
    where list_id = any (array(select list_id from duebook.members)) and open_until > '-infinity' and coalesce(added_by, me) = me);
begin
  if total > most then
    raise 'An account holds at most % todos. Delete some first.', to_char(most, 'FM999,999,999') using errcode = 'DB422';
  end if;
  update duebook.profiles set near_todo_limit = not near_todo_limit where near_todo_limit <> (total > most - 10000);
end $$;

grant execute on function duebook.check_room to authenticated;
