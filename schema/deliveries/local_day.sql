-- The day on a user's calendar at an instant.
create or replace function duebook.local_day(person uuid, instant timestamptz) returns date
language sql stable set search_path = '' as $$
  select (instant at time zone case when duebook.knows_zone(timezone) then timezone else 'UTC' end)::date
  from duebook.profiles where user_id = person
$$;
