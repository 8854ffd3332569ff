-- What each of the wanted tags is stored as, among the todos in scope.
create or replace function duebook.stored_tag_keys(wanted jsonb, scope duebook.todo_scope) returns text[]
language plpgsql stable strict set search_path = '' as $$
begin
  return array(
    select case
      when exists (
        select from duebook.todos
        where list_id = any (scope.list_ids) and open_until between scope.open_from and scope.open_to
          and tag ->> 'key' = any (tag_keys))
      then tag ->> 'key'
      -- Read once, and only if a tag is not stored as it was typed.
      else duebook.stored_key(tag, array(
        select distinct unnest(tag_keys) from duebook.todos
        where list_id = any (scope.list_ids) and open_until between scope.open_from and scope.open_to)) end
    from jsonb_array_elements(wanted) tag);
end $$;

grant execute on function duebook.stored_tag_keys to authenticated;
