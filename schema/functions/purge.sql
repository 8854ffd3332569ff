-- Deletes one batch of what is past its 30 days, for all users. Returns whether there may be more.
create or replace function duebook.purge(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := request ->> 'now';
  cutoff timestamptz := clock - interval '30 days';
begin
  -- One replica at a time is enough.
  if not pg_try_advisory_xact_lock(hashtextextended('duebook purge', 0)) then
    return 'false';
  end if;
  delete from duebook.todos where id = any (array(
    select id from duebook.todos where trashed_at < cutoff limit 5000 for update skip locked));
  if found then
    return 'true';
  end if;
  delete from duebook.changes where ctid = any (array(
    select old.ctid from duebook.lists l, lateral (
      select ctid from duebook.changes where list_id = l.id and made_at < cutoff offset 0) old limit 5000));
  if found then
    return 'true';
  end if;
  delete from duebook.lists where deleted_at < cutoff;
  delete from duebook.invitations where expires_at < clock;
  return 'false';
end $$;

grant execute on function duebook.purge to duebook_server;
