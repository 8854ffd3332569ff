-- The commonest change in one round trip: saves a plan for one new todo that was made without loading anything.
-- Returns its list, or null, with nothing saved, if there is more to think about.
create or replace function duebook.add_directly(request jsonb) returns json language plpgsql set search_path = '' as $$
declare
  list duebook.my_lists;
  list_key text := request ->> 'list_key';
  new_title text := request #>> '{plan,new_todos,0,title}';
  since timestamptz := request ->> 'since';
  me uuid := duebook.me();
  ignored json;
begin
  for attempt in 1..2 loop
    select * into list from duebook.my_lists
    where name_key = list_key and deleted_at is null and not archived and role <> 'viewer'
      and not exists (
        select from duebook.todos
        where title = new_title and added_by = me and open_until = 'infinity' and added_at > since);
    if not found then
      return 'null';
    end if;
    exit when not list.shared or attempt = 2;
    -- Its owner may have changed it while we waited, so look again.
    perform duebook.lock_shared_lists(jsonb_build_array(list_key));
  end loop;
  ignored := duebook.save_change(request -> 'plan', list.id);
  return to_json(list);
end $$;

grant execute on function duebook.add_directly to authenticated;
