-- The token bucket that a notification draws on, and when that next has a token (null for a full one).
create or replace function duebook.rate_limit_of(n duebook.notifications)
returns table (for_notices boolean, refill interval, allows_at timestamptz) language sql stable set search_path = '' as $$
  select n.moment is null, refill, (
    select full_at - (burst - 1) * refill from duebook.rate_limits l
    where (l.sender_id, l.user_id, l.for_notices) = (n.sender_id, n.user_id, n.moment is null))
  from (values (true, 60, interval '5 minutes'), (false, 12, interval '1 hour')) bucket (is_own, burst, refill)
  where is_own = (n.sender_id = n.user_id)
$$;
