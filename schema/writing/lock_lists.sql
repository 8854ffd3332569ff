-- Holds these lists until the transaction ends. A change to a user's settings or to the names of their lists goes
-- `alone`: their other changes wait for it.
-- It gives up almost at once, and the server tries again without holding a connection meanwhile. So a long change
-- delays only those who need its lists, and a deadlock cannot last. A change that has loaded already wants them
-- `at_once`: whoever holds a list is about to outdate what it loaded.
create or replace function duebook.lock_lists(request jsonb) returns json
language plpgsql set search_path = '' set lock_timeout = '50ms' as $$
declare
  own_lock bigint := hashtextextended('duebook user ' || duebook.me()::text, 0);
  ignored text;  -- assignment runs without the executor, unlike `perform`
begin
  if request ? 'at_once' then
    ignored := set_config('lock_timeout', '1ms', true);
  end if;
  if request ? 'alone' then
    ignored := pg_advisory_xact_lock(own_lock);
  else
    ignored := pg_advisory_xact_lock_shared(own_lock);
  end if;
  for place in 0 .. jsonb_array_length(request -> 'list_ids') - 1 loop
    ignored := pg_advisory_xact_lock(hashtextextended('duebook list ' || (request -> 'list_ids' ->> place), 0));
  end loop;
  return 'null';
exception when lock_not_available then
  raise 'Another change holds a list.' using errcode = 'DB409';
end $$;

grant execute on function duebook.lock_lists to authenticated;
