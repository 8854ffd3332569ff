-- A todo counts against whoever last added, enlarged, moved or restored it. So nobody can fill another's account.
create or replace function duebook.charge_todo() returns trigger language plpgsql set search_path = '' as $$
begin
  -- `search` holds every text field, but folding can leave characters out.
  new.bytes := 250 + greatest(
    octet_length(new.search), octet_length(new.title) + octet_length(new.tags::text) + coalesce(octet_length(new.notes), 0));
  if tg_op = 'INSERT' or new.bytes > old.bytes or new.list_id <> old.list_id
    or (old.trashed_at is not null and new.trashed_at is null)
  then
    new.charged_to := coalesce(duebook.me(), new.charged_to, new.added_by, new.began_by);
  end if;
  return new;
end $$;
