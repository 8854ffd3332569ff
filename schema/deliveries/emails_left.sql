-- How many more emails may leave now, so that no 24 hours hold more than `per_day`. Null if there is no such limit.
create or replace function duebook.emails_left(per_day integer, clock timestamptz) returns bigint
language sql stable strict set search_path = '' as $$
  select greatest(0, per_day
    - (select coalesce(sum(sent), 0) from duebook.email_counts where hour > clock - interval '25 hours')
    - (select count(*) from duebook.deliveries where route = 'email' and push_key = '' and try_at > clock and in_flight))
$$;
