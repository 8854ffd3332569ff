-- Holds these lists until the transaction ends. A change to a user's settings or to the names of their lists goes
-- `alone`: their other changes wait for it.
-- It gives up almost at once, and the server tries again without holding a connection meanwhile. So a long change
-- delays only those who need its lists, and a deadlock cannot last. A change that has loaded already wants them
-- `at_once`: whoever holds a list is about to outdate what it loaded.
create or replace function duebook.lock_lists(request jsonb) returns json
language plpgsql set search_path = '' set lock_timeout = '50ms' as $$
declare
  own_lock bigint := hashtextextended('duebook user ' || duebook.me()::text, 0);
begin
  if request ? 'at_once' then
    perform set_config('lock_timeout', '1ms', true);
  end if;
  if request ? 'alone' then
    perform pg_advisory_xact_lock(own_lock);
  else
    perform pg_advisory_xact_lock_shared(own_lock);
  end if;
  perform pg_advisory_xact_lock(hashtextextended('duebook list ' || id, 0)) from jsonb_array_elements_text(request -> 'list_ids') id;
  return 'null';
exception when lock_not_available then
  raise 'Another change holds a list.' using errcode = 'DB409';
end $$;

grant execute on function duebook.lock_lists to authenticated;
