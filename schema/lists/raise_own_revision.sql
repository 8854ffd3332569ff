create or replace function duebook.raise_own_revision() returns trigger language plpgsql set search_path = '' as $$
begin
  new.revision := nextval('duebook.positions');
  return new;
end $$;
