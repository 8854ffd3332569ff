-- By id, the notes of those of these lists that have any, cut to `length`. They are too long to come with every call.
create or replace function duebook.notes_of_lists(list_ids text[], length integer default 2147483647) returns json
language plpgsql stable set search_path = '' as $$
begin
  return (select json_object_agg(id, left(notes, length)) from duebook.lists where id = any (list_ids) and notes is not null);
end $$;

grant execute on function duebook.notes_of_lists to authenticated;
