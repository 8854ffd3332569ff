-- Of these todos, those that went to the trash before one of their list's members joined.
create or replace function duebook.partly_hidden_todos(ids text[]) returns text[]
language plpgsql stable security definer set search_path = '' as $$
begin
  return array(
    select id from duebook.todos t
    -- `is true` leaves the ids as the only condition that an index can serve.
    where id = any (ids) and (trashed_at is not null and list_id in (select duebook.my_list_ids('viewer'))) is true and trashed_position <= (
      select max(joined_position) from (
        select joined_position from duebook.members where list_id = t.list_id
        union all
        select (membership ->> 'joined_position')::bigint from duebook.former_members where list_id = t.list_id) m));
end $$;

grant execute on function duebook.partly_hidden_todos to authenticated;
