-- Trashed subtasks stay behind when their parent moves. This does it for those from before the caller joined.
create or replace function duebook.detach_hidden_subtasks() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.todos set parent_id = null
  where parent_id = old.id and trashed_at is not null
    and trashed_position <= (select joined_position from duebook.members where (user_id, list_id) = (duebook.me(), old.list_id));
  return new;
end $$;
