create or replace function duebook.rename_for_members() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  update duebook.members m set (name, name_key) = (select * from duebook.distinct_name(m.user_id, new))
  where m.list_id = new.id;
  return null;
end $$;
