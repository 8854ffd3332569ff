-- The list's name, numbered if the member has another list of that name.
create or replace function duebook.distinct_name(member uuid, list duebook.lists, out name text, out name_key text)
language plpgsql set search_path = '' as $$
declare
  taken text[] := array(
    select m.name_key from duebook.members m
    where m.user_id = member and m.list_id <> list.id and (select deleted_at is null from duebook.lists where id = m.list_id));
  number integer := 1;
begin
  name := list.name;
  name_key := list.name_key;
  while name_key = any (taken) loop
    number := number + 1;
    -- Shortened to stay within the limit on names.
    name := left(list.name, 93) || ' (' || number || ')';
    name_key := left(list.name_key, greatest(1, length(list.name_key) - greatest(0, length(list.name) - 93))) || ' (' || number || ')';
  end loop;
end $$;
