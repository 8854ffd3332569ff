-- The caller's subscriptions that are in force, without their secrets.
create or replace function duebook.read_subscriptions(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(subscription order by created_at desc), '[]') from (
      select id, subscriber as name, event, list_id, tag_key, mine, url, created_at, expires_at from duebook.subscriptions
      where user_id = duebook.me() and not stopped and expires_at > current_setting('duebook.now')::timestamptz) subscription);
end $$;

grant execute on function duebook.read_subscriptions to authenticated;
