-- A day is sent as a date, or as a number of days from the user's today.
create or replace function duebook.day(spec jsonb, today date) returns date language plpgsql immutable set search_path = '' as $$
begin
  return case when jsonb_typeof(spec) = 'number' then today + spec::integer else (spec #>> '{}')::date end;
end $$;

grant execute on function duebook.day to authenticated;
