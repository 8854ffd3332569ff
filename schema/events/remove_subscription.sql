-- For the credential that made it. Returns whether there was one.
create or replace function duebook.remove_subscription(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  delete from duebook.subscriptions
  where id = request ->> 'id' and coalesce(token_id, session_id)::text = current_setting('duebook.credential');
  return to_json(found);
end $$;

grant execute on function duebook.remove_subscription to authenticated;
