-- Leaves a tombstone in the list that a todo left, and notes whom it names in the list that it came to.
create or replace function duebook.add_tombstone() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  -- The list itself may be what is being deleted.
  insert into duebook.tombstones (list_id, todo_id) select id, old.id from duebook.lists where id = old.list_id;
  if tg_op = 'UPDATE' then
    insert into duebook.former_members (user_id, list_id)
    select distinct named, new.list_id
    from unnest(array[new.added_by, new.began_by, new.floating_for, new.remind_at_floating_for, new.claimed_user,
      nullif(new.completed_by, '00000000-0000-0000-0000-000000000000')]) named
    where named is not null and not exists (select from duebook.members where user_id = named and list_id = new.list_id)
    on conflict do nothing;
  end if;
  return null;
end $$;
