-- Refuses the change if it leaves the caller with more `todos` or `bytes` than the quota. A missing one is not checked.
-- What they stored in a list that they have left does not count, as they cannot delete it.
-- It has its owner's rights because the lists that a token cannot see count too.
create or replace function duebook.check_quota(quota jsonb) returns void language plpgsql security definer set search_path = '' as $$
declare
  me uuid := duebook.me();
  used record;
begin
  select sum(todos) as todos, sum(bytes) as bytes into used from duebook.usage where user_id = me;
  -- Only an account that seems full needs the slower sum.
  if used.todos > (quota -> 'todos')::bigint or used.bytes > (quota -> 'bytes')::bigint then
    select sum(todos) as todos, sum(bytes) as bytes into used from duebook.usage
    where user_id = me and (list_id = '' or list_id in (select list_id from duebook.members where user_id = me));
  end if;
  if used.todos > (quota -> 'todos')::bigint then
    raise 'todos' using errcode = 'DB507';
  elsif used.bytes > (quota -> 'bytes')::bigint then
    raise 'bytes' using errcode = 'DB507';
  end if;
end $$;

grant execute on function duebook.check_quota to authenticated;
