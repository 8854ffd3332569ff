-- What an undo puts back in the trash is hidden from the same members as before, unless that would be its author.
create or replace function duebook.set_trashed_position() returns trigger language plpgsql set search_path = '' as $$
begin
  if old.trashed_at is not null or (current_setting('duebook.action', true) = 'undo'
    and old.trashed_position > coalesce((duebook.my_joining_positions() -> new.list_id)::bigint, -1))
  then
    new.trashed_position := old.trashed_position;
  else
    new.trashed_position := nextval('duebook.positions');
  end if;
  return new;
end $$;
