-- The one entrance. It becomes the user, runs each of `calls` (a function's name and its jsonb argument), and gives a
-- row of JSON for the profile and one for each call. So any request is one statement with one bound parameter, and
-- Postgres keeps the plans inside the functions behind any pooler.
create or replace function duebook.run_as_user(request jsonb) returns setof json
language plpgsql set search_path = '' as $$
declare
  result json := duebook.become_user(request);
  call jsonb;
begin
  return next result;
  for place in 0 .. jsonb_array_length(request -> 'calls') - 1 loop
    call := request -> 'calls' -> place;
    -- `execute` would do for all, but it parses and plans each time: a fifteenth of an add.
    case call ->> 0
      when 'read_todos' then result := duebook.read_todos(call -> 1);
      when 'load_draft' then result := duebook.load_draft(call -> 1);
      when 'begin_save' then result := duebook.begin_save(call -> 1);
      when 'insert_todos' then result := duebook.insert_todos(call -> 1);
      when 'finish_save' then result := duebook.finish_save(call -> 1);
      else execute format('select duebook.%I($1)', call ->> 0) into result using call -> 1;
    end case;
    return next result;
  end loop;
  -- The transaction may go on, with this user or another, and what comes next enters here too.
  perform set_config('role', 'none', true), set_config('request.jwt.claims', '', true);
end $$;

grant execute on function duebook.run_as_user to duebook_server;
