-- Extras count against their user's storage, wherever their todo goes, as comments do.
create or replace function duebook.count_caldav_extras() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if tg_op <> 'INSERT' then
    update duebook.usage set bytes = bytes - 250 - octet_length(old.items::text) where (user_id, list_id) = (old.user_id, '');
  end if;
  if tg_op <> 'DELETE' then
    perform duebook.add_usage(new.user_id, '', 0, 250 + octet_length(new.items::text));
  end if;
  return null;
end $$;
