-- When a zone's clocks show a time. A skipped time moves on by the gap; of a doubled one, the first.
create or replace function duebook.local_instant(reading timestamp, zone text) returns timestamptz
language plpgsql stable set search_path = '' as $$
declare
  -- Postgres by itself takes the second of a doubled time.
  by_earlier_offset timestamptz := ((reading - interval '1 day') at time zone zone) + interval '24 hours';
begin
  return case when by_earlier_offset at time zone zone = reading then by_earlier_offset else reading at time zone zone end;
end $$;
