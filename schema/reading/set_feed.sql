-- Without a hash, it turns the feed off.
create or replace function duebook.set_feed(request jsonb) returns json language plpgsql set search_path = '' as $$
begin
  update duebook.profiles set feed_hash = decode(request ->> 'secret_hash', 'hex') where user_id = duebook.me();
  return 'null';
end $$;

grant execute on function duebook.set_feed to authenticated;
