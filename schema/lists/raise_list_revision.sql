create or replace function duebook.raise_list_revision() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.lists set revision = nextval('duebook.positions') where id = coalesce(new.list_id, old.list_id);
  return null;
end $$;
