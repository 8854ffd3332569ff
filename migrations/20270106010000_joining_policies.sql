alter policy members_read on duebook.changes
  using (list_id = any (array(select duebook.my_list_ids('viewer')))
    and (position <= ((select duebook.my_joining_positions()) -> list_id)::bigint) is not true);
alter policy members_read on duebook.todos
  using (list_id in (select duebook.my_list_ids('viewer'))
    and (open_until > '-infinity' or (trashed_position <= ((select duebook.my_joining_positions()) -> list_id)::bigint) is not true));

create trigger set_trashed_position before insert or update of trashed_at on duebook.todos for each row
when (new.trashed_at is not null) execute function duebook.set_trashed_position();

create trigger follow_deletion after update of deleted_at on duebook.lists for each row
when ((old.deleted_at is null) <> (new.deleted_at is null)) execute function duebook.suspend_or_restore_members();

delete from duebook.invitations where list_id in (select id from duebook.lists where deleted_at is not null);
with suspended as (
  delete from duebook.members m
  where role <> 'owner' and list_id in (select id from duebook.lists where deleted_at is not null) returning m.*)
insert into duebook.former_members select user_id, list_id, true, to_jsonb(suspended) from suspended
on conflict (user_id, list_id) do update set is_named = true, membership = excluded.membership;

create trigger check_display_name before insert or update of display_name on duebook.profiles
for each row execute function duebook.check_display_name();

-- This gives each name its key. One that the trigger refuses is replaced, as a new account's is.
do $$
declare
  member uuid;
begin
  for member in select user_id from duebook.profiles loop
    begin
      update duebook.profiles set display_name = display_name where user_id = member;
    exception when sqlstate 'DB422' then
      update duebook.profiles set display_name = 'Member ' || 1000 + floor(random() * 9000) where user_id = member;
    end;
  end loop;
  update duebook.profiles set named_at = null where true;
end $$;
