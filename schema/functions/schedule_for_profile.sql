-- Follows a change of zone, or of the digest's time.
create or replace function duebook.schedule_for_profile() returns trigger
language plpgsql security definer set search_path = '' as $$
declare
  clock timestamptz := duebook.writer_clock();
  zone text := coalesce(new.timezone, 'UTC');
  first_day date := clock at time zone zone;
begin
  if new.timezone is distinct from old.timezone then
    perform set_config('duebook.zone_changed', 'on', true);  -- for schedule_reminders
  end if;

  if new.digest is null then
    delete from duebook.digests where user_id = new.user_id;
  elsif new.digest = old.digest then
    -- It stays the digest of the same day, so no day gets two.
    update duebook.digests set ring_at = greatest(duebook.local_instant(day + new.digest, zone), clock)
    where user_id = new.user_id;
  else
    if duebook.local_instant(first_day + new.digest, zone) <= clock then
      first_day := first_day + 1;
    end if;
    insert into duebook.digests values (new.user_id, first_day, duebook.local_instant(first_day + new.digest, zone))
    on conflict (user_id) do update set day = excluded.day, ring_at = excluded.ring_at;
  end if;
  return new;
end $$;
