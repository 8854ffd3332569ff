-- For its user. Row-level security keeps it to their own.
create or replace function duebook.stop_subscription(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.subscriptions set stopped = true where id = request ->> 'id';
  return 'null';
end $$;

grant execute on function duebook.stop_subscription to authenticated;
