-- Refuses growth past an account's limits. `growth` holds todos and bytes by user: each counts against whoever owns
-- the todo, so it reads all of that user's lists. It tells the caller only that a fellow member's account is full.
create or replace function duebook.require_room(growth jsonb, limits jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  added record;
  list_ids text[];
  todos bigint;
  bytes bigint;
begin
  for added in
    select key::uuid as user_id, (value -> 0)::bigint as todos, (value -> 1)::bigint as bytes from jsonb_each(growth) order by 1
  loop
    list_ids := array(select list_id from duebook.members where user_id = added.user_id);
    continue when not list_ids && array(select duebook.my_list_ids('editor'));
    select added.todos + count(*) filter (where trashed_at is null),
      added.bytes + coalesce(sum((limits -> 'row_bytes')::integer + octet_length(title) + coalesce(octet_length(notes), 0)
        + octet_length(tags::text)), 0)
    into todos, bytes
    from duebook.todos where list_id = any (list_ids) and coalesce(added_by, began_by) = added.user_id;
    bytes := bytes + (
      select coalesce(sum((limits -> 'row_bytes')::integer + pg_column_size(before) + pg_column_size(after)), 0)
      from duebook.recent_changes where list_id = any (list_ids) and author_id = added.user_id
    ) + (
      select coalesce(sum((limits -> 'row_bytes')::integer + octet_length(text)), 0)
      from duebook.comments where author_id = added.user_id);

    if added.todos > 0 and todos > (limits -> 'todos')::bigint then
      raise 'todos' using errcode = 'DB507', detail = (added.user_id = me)::text;
    elsif bytes > (limits -> 'bytes')::bigint then
      raise 'bytes' using errcode = 'DB507', detail = (added.user_id = me)::text;
    end if;
    update duebook.profiles set near_todo_limit = not near_todo_limit
    where user_id = added.user_id
      and near_todo_limit <> (todos > (limits -> 'todos')::bigint - 10000 or bytes > (limits -> 'bytes')::bigint - 10000000);
  end loop;
  return 'null';
end $$;

grant execute on function duebook.require_room to authenticated;
