-- What the caller's credential has already: this subscription, if its list is still theirs, and any to this address.
create or replace function duebook.find_subscription(request jsonb) returns json language plpgsql stable set search_path = '' as $$
begin
  return (
    select json_build_object(
      'is_verified', count(*) > 0, 'is_stopped', bool_or(id = request ->> 'id' and stopped) is true,
      'exists', bool_or(is_wanted) is true, 'list_id', min(list_id) filter (where is_wanted))
    from (
      select id, stopped, list_id,
        id = request ->> 'id' and (list_id is null or list_id in (select duebook.my_list_ids('viewer'))) as is_wanted
      from duebook.subscriptions
      where user_id = duebook.me() and coalesce(token_id, session_id)::text = current_setting('duebook.credential')
        and url = request ->> 'url' and expires_at > current_setting('duebook.now')::timestamptz) own);
end $$;

grant execute on function duebook.find_subscription to authenticated;
