-- A person's name shows in the lists that they are or were in.
create or replace function duebook.raise_members_revisions() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.lists set revision = nextval('duebook.positions')
  where id = any (array(
    select list_id from duebook.members where user_id = new.user_id
    union select list_id from duebook.former_members where user_id = new.user_id));
  return null;
end $$;
