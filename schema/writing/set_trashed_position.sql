create or replace function duebook.set_trashed_position() returns trigger language plpgsql set search_path = '' as $$
begin
  new.trashed_position := case when old.trashed_at is null then nextval('duebook.positions') else old.trashed_position end;
  return new;
end $$;
