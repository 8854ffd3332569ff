-- Ends a delivery, and settles what that means for the rest of its message.
create or replace function duebook.end_delivery(delivery_id bigint, outcome text, clock timestamptz) returns void
language plpgsql set search_path = '' as $$
declare
  ended duebook.deliveries;
begin
  delete from duebook.deliveries where id = delivery_id returning * into ended;
  if outcome = 'sent' then
    -- A push makes the email needless, and the email every push. Other devices still get theirs.
    delete from duebook.deliveries where message_id = ended.message_id and (device_id is null or ended.device_id is null);
    insert into duebook.email_counts as counted select date_trunc('hour', clock), 1 where ended.route = 'email'
    on conflict (hour) do update set sent = counted.sent + 1;
  elsif ended.device_id is not null then
    if outcome = 'gone' then
      -- With no key it gets no more messages, and its browser subscribes again on its next visit.
      update duebook.devices set push_key = '' where id = ended.device_id;
      delete from duebook.deliveries where device_id = ended.device_id;
    end if;
    update duebook.deliveries set try_at = least(try_at, clock)
    where message_id = ended.message_id and device_id is null and attempts = 0
      and not exists (select from duebook.deliveries where message_id = ended.message_id and device_id is not null);
  end if;
end $$;
