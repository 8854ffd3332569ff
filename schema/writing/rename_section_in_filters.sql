-- Each member's saved filters follow a section to its new name. It tells the caller nothing of them.
create or replace function duebook.rename_section_in_filters(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
declare
  list text := request ->> 'list_id';
begin
  update duebook.personal_settings set value = jsonb_set(value, '{where,section}', request -> 'new')
  where list_id = any (array(
      select theirs.list_id from duebook.members m join duebook.members theirs using (user_id) where m.list_id = list))
    and value #>> '{where,list,id}' = list and value #> '{where,section}' = request -> 'old'
    and list in (select duebook.my_list_ids('editor'))
    and (select request ->> 'new' = any (sections) and request ->> 'old' <> all (sections) from duebook.lists where id = list);
  return 'null';
end $$;

grant execute on function duebook.rename_section_in_filters to authenticated;
