-- Deleting a list ends its sharing. Only undo brings the members back: by any other way, the list returns private.
create or replace function duebook.suspend_or_restore_members() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if new.deleted_at is not null then
    delete from duebook.invitations where list_id = new.id;
    with suspended as (delete from duebook.members m where list_id = new.id and role <> 'owner' returning m.*)
    insert into duebook.former_members select user_id, list_id, true, to_jsonb(suspended) from suspended
    on conflict (user_id, list_id) do update set is_named = true, membership = excluded.membership;
    return null;
  end if;
  if current_setting('duebook.action', true) = 'undo' then
    -- The trigger rename_for_members comes next, and keeps each member's list names distinct.
    insert into duebook.members
    select m.* from duebook.former_members f, jsonb_populate_record(null::duebook.members, f.membership) m
    where f.list_id = new.id and f.membership is not null;
  end if;
  update duebook.former_members set membership = null where list_id = new.id;
  return null;
end $$;
