-- The date and time for which a repeat's occurrence was scheduled, which tells it from the others of its series.
create or replace function duebook.occurrence_of(series jsonb) returns timestamp language sql stable set search_path = '' as $$
  select (series ->> 'scheduled')::date + coalesce((series ->> 'at')::time, '00:00')
$$;
