-- Keeps `profiles.push_keys`, from which a reply says where a reminder will ring without looking anything up.
create or replace function duebook.copy_push_keys_to_profile() returns trigger language plpgsql security definer set search_path = '' as $$
declare
  owner_id uuid := coalesce(new.user_id, old.user_id);
begin
  perform from duebook.profiles where user_id = owner_id for no key update;  -- so that two at once see each other
  update duebook.profiles set push_keys = array(select push_key from duebook.devices where user_id = owner_id)
  where user_id = owner_id;
  return null;
end $$;
