-- One row if the user is neither banned nor deleted. For functions that run with their owner's rights.
create or replace function duebook.active_user(user_id uuid) returns table (confirmed_email text)
language plpgsql stable rows 1 set search_path = '' as $$
begin
  return query select case when u.email_confirmed_at is not null then u.email::text end from auth.users u
  where u.id = user_id and (u.banned_until is null or u.banned_until <= now()) and u.deleted_at is null;
end $$;
