-- Runs several users' requests in turn. The answer is one text, as Postgres sends many rows in small pieces: chr(29)
-- parts the requests and chr(30) their results, and no JSON holds either. If one fails, none counts, and the answer is
-- "!" and the SQLSTATE. An error would put the statement, which holds users' text, into Postgres's log.
create or replace function duebook.run_batch(requests jsonb) returns text language plpgsql set search_path = '' as $$
declare
  answers text;
begin
  select string_agg((
    select string_agg(coalesce(result::text, 'null'), chr(30) order by call)
    from duebook.run_as_user(request) with ordinality results(result, call)), chr(29) order by item)
  into answers from jsonb_array_elements(requests) with ordinality items(request, item);
  set constraints all immediate;
  return answers;
exception when others or query_canceled then
  return '!' || sqlstate;
end $$;

grant execute on function duebook.run_batch to duebook_server;
