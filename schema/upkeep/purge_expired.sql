-- Deletes one batch of what is past its 30 days, for all users. Returns whether there may be more.
create or replace function duebook.purge_expired(request jsonb) returns json language plpgsql security definer set search_path = '' as $$
declare
  -- One wrong clock, the server's or the database's, must not delete anything early.
  clock timestamptz := least((request ->> 'now')::timestamptz, now());
  cutoff timestamptz := clock - interval '30 days';
  busy_list text;
begin
  -- One replica at a time is enough.
  if not pg_try_advisory_xact_lock(hashtextextended('duebook purge', 0)) then
    return 'false';
  end if;
  -- A list at a time and under its lock, as any writer. One that is busy waits for the next round.
  for busy_list in select distinct list_id from (
    select list_id from duebook.todos where trashed_at < cutoff limit 5000) expired
  loop
    if pg_try_advisory_xact_lock(hashtextextended('duebook list ' || busy_list, 0)) then
      delete from duebook.todos where id = any (array(
        select id from duebook.todos where list_id = busy_list and open_until = '-infinity' and trashed_at < cutoff limit 5000));
      return 'true';
    end if;
  end loop;
  -- `offset 0` keeps these one look-up in the index for each list, not a scan of all history.
  delete from duebook.changes where ctid = any (array(
    select old.ctid from duebook.lists l, lateral (
      select ctid from duebook.changes where list_id = l.id and made_at < cutoff offset 0) old limit 5000));
  if found then
    return 'true';
  end if;
  with forgotten as (
    delete from duebook.tombstones where ctid = any (array(select ctid from duebook.tombstones where left_at < cutoff limit 5000))
    returning list_id, revision
  )
  update duebook.lists l set forgotten_revision = greatest(l.forgotten_revision, latest.revision)
  from (select list_id, max(revision) as revision from forgotten group by 1) latest where l.id = latest.list_id;
  if found then
    return 'true';
  end if;
  delete from duebook.lists where deleted_at < cutoff;
  delete from duebook.invitations where expires_at < clock;
  delete from duebook.usage where bytes = 0;
  return 'false';
end $$;

grant execute on function duebook.purge_expired to duebook_server;
