-- A policy covers whole rows, and editors may change a list's sections and notes. This keeps its other columns to its owner.
create or replace function duebook.check_list_owner() returns trigger language plpgsql set search_path = '' as $$
begin
  if current_user = 'authenticated' and (old.inbox or old.id not in (select duebook.my_list_ids('owner'))) then
    raise insufficient_privilege;
  end if;
  return new;
end $$;
