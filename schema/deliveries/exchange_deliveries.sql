-- Takes a sender's `reports` on what it has tried, and leases it new deliveries on each route where it has `capacity`.
create or replace function duebook.exchange_deliveries(request jsonb) returns json
language plpgsql security definer set search_path = '' set lock_timeout = '500ms' as $$
declare
  clock timestamptz := duebook.reminder_clock((request ->> 'now')::timestamptz);
  leased_until timestamptz := clock + (request ->> 'lease')::interval;
  report record;
  capacity record;
  delivery duebook.deliveries;
  composed jsonb;
  leased jsonb[] := '{}';
  events jsonb[] := '{}';
  subscribers uuid[];  -- a user for each event in flight
  dropped_some boolean := false;
  held integer := 0;
  expired integer := 0;
begin
  if request -> 'reports' = '[]' and not exists (
    select from jsonb_to_recordset(request -> 'capacity') r (route text, push_key text)
    where (select min(try_at) from duebook.deliveries d where d.route = r.route and d.push_key = r.push_key) <= clock)
  then
    return '{}';
  end if;
  -- Senders take turns, so that a message's push and its email are never leased at once.
  perform pg_advisory_xact_lock(hashtextextended('duebook deliveries', 0));

  for report in select * from jsonb_to_recordset(request -> 'reports') as (id bigint, attempt integer, outcome text, retry_in interval) loop
    if report.outcome = 'failed' then
      -- A report that comes after its lease has passed to another sender changes nothing.
      update duebook.deliveries set in_flight = false, try_at = clock + report.retry_in where id = report.id and attempts = report.attempt;
    else
      perform duebook.end_delivery(report.id, report.outcome, clock);
    end if;
  end loop;

  -- Whoever subscribes chooses the receiver, so one user's slow ones get only eight of a sender's places.
  -- A lease from longer ago than an attempt may take is a dead sender's.
  subscribers := array(
    select user_id from duebook.deliveries
    where route = 'webhook' and push_key = '' and try_at > leased_until - interval '6 seconds' and in_flight);

  for capacity in select * from jsonb_to_recordset(request -> 'capacity') as (route text, push_key text, free integer, per_day integer) order by route = 'email' loop
    for delivery in
      select * from duebook.deliveries d
      where d.route = capacity.route and d.push_key = capacity.push_key and d.try_at <= clock and (
        select count(*) = 0 from duebook.deliveries other
        where other.message_id = d.message_id and (other.device_id is null) <> (d.device_id is null)
          and other.in_flight and other.try_at > clock)
        and (d.subscription_id is null or cardinality(array_positions(subscribers, d.user_id)) < 8)
      order by d.try_at limit least(capacity.free, duebook.emails_left(capacity.per_day, clock)) for update skip locked
    loop
      if delivery.subscription_id is null then
        composed := duebook.compose_delivery(delivery, clock);
      elsif (case when cardinality(array_positions(subscribers, delivery.user_id)) < 8 then duebook.admit_event(delivery, clock) end) then
        composed := duebook.compose_event(delivery, clock);
      else
        dropped_some := true;
        continue;
      end if;

      if composed is null then
        perform duebook.end_delivery(delivery.id, 'dropped', clock);
        dropped_some := true;
        continue;
      end if;
      update duebook.deliveries set in_flight = true, try_at = leased_until, attempts = attempts + 1 where id = delivery.id;
      if delivery.subscription_id is null then
        leased := leased || composed;
      else
        events := events || composed;
        subscribers := subscribers || delivery.user_id;
      end if;
    end loop;

    if duebook.emails_left(capacity.per_day, clock) = 0 then
      -- What has waited a day ends here and not in the purge, so that the sender can tell the operator.
      delete from duebook.deliveries
      where route = 'email' and push_key = '' and try_at <= clock and rings_at <= clock - interval '24 hours';
      get diagnostics expired = row_count;
      held := (select count(*) from duebook.deliveries where route = 'email' and push_key = '' and try_at <= clock);
    end if;
  end loop;
  return json_build_object(
    'deliveries', leased, 'events', events, 'dropped_some', dropped_some, 'emails_held', held, 'emails_dropped', expired);
end $$;

grant execute on function duebook.exchange_deliveries to duebook_server;
