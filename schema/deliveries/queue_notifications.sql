-- Makes one message of a user's due notifications. What is over a rate limit waits, and then goes together.
create or replace function duebook.queue_notifications(recipient uuid, clock timestamptz) returns void
language plpgsql set search_path = '' as $$
declare
  taken duebook.notifications[];
begin
  with allowed as (
    delete from duebook.notifications n where user_id = recipient and ring_at <= clock
      and not exists (select from duebook.rate_limit_of(n) where allows_at > clock) returning n, ring_at)
  select array_agg(n) into taken from allowed where ring_at > clock - interval '24 hours';
  -- Several times of one todo, as after downtime, ring as one.
  taken := array(
    select distinct on (todo_id, comment_id, case when moment is null then kind end) n
    from duebook.current_notifications(recipient, taken, clock) n
    order by todo_id, comment_id, case when moment is null then kind end, moment desc, through nulls last);
  update duebook.notifications n set ring_at = greatest(ring_at, (select allows_at from duebook.rate_limit_of(n)))
  where user_id = recipient and ring_at <= clock;

  insert into duebook.rate_limits as l
  select distinct n.sender_id, recipient, for_notices, clock + refill from unnest(taken) n, duebook.rate_limit_of(n)
  on conflict (sender_id, user_id, for_notices) do update set full_at = greatest(l.full_at, clock) + (excluded.full_at - clock);

  perform duebook.queue_message(recipient, jsonb_agg(to_jsonb(n) order by
    n.sender_id <> recipient, n.moment is null, n.ring_at, (select position from duebook.todos where id = n.todo_id)), max(n.ring_at), clock)
  from unnest(taken) n having count(*) > 0;
end $$;
