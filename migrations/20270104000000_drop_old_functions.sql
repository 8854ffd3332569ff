-- A server and its schema go together. Without these functions, earlier servers can only answer "try again".
-- What Auth, a trigger or a policy runs stays. The generated migration makes today's functions and views.

do $$ begin lock table duebook.profiles; end $$;

drop view duebook.member_todos, duebook.my_lists, duebook.recent_changes;

do $$
declare
  routine regprocedure;
begin
  for routine in
    select oid from pg_proc
    where pronamespace = 'duebook'::regnamespace and prorettype <> 'trigger'::regtype
      and proname not in ('access_token_hook', 'me', 'my_list_ids', 'writer_clock', 'moments_of', 'distinct_name')
  loop
    execute format('drop routine %s', routine);
  end loop;
end $$;

drop type duebook.scope;
