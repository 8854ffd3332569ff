-- Counts an event against its subscription's 600 an hour. Past those it returns false, and the event joins the one
-- that waits for the hour's end.
create or replace function duebook.admit_event(delivery duebook.deliveries, clock timestamptz) returns boolean
language plpgsql set search_path = '' as $$
declare
  hour_end timestamptz;
begin
  if delivery.attempts > 0 then
    return true;
  end if;
  update duebook.subscriptions set (hour_ends_at, sent_this_hour) = (clock + interval '1 hour', 0)
  where id = delivery.subscription_id and (hour_ends_at > clock) is not true;
  update duebook.subscriptions set sent_this_hour = sent_this_hour + 1 where id = delivery.subscription_id and sent_this_hour < 600;
  if found then
    return true;
  end if;

  hour_end := (select hour_ends_at from duebook.subscriptions where id = delivery.subscription_id);
  update duebook.deliveries set items = jsonb_path_query_array(items || delivery.items, '$[0 to 199]'),
    more = more + delivery.more + greatest(jsonb_array_length(items || delivery.items) - 200, 0)
  where subscription_id = delivery.subscription_id and try_at = hour_end and attempts = 0;
  if found then
    delete from duebook.deliveries where id = delivery.id;
  else
    update duebook.deliveries set try_at = hour_end where id = delivery.id;
  end if;
  return false;
end $$;
