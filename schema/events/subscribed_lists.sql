-- The lists that a subscription covers now: none once it has expired or been stopped.
create or replace function duebook.subscribed_lists(subscription duebook.subscriptions, clock timestamptz) returns text[]
language plpgsql stable set search_path = '' as $$
begin
  return array(
    select list_id from duebook.members m
    where user_id = subscription.user_id and not subscription.stopped and subscription.expires_at > clock
      and coalesce(list_id = subscription.list_id, true)
      and (select not archived and deleted_at is null from duebook.lists where id = m.list_id));
end $$;
