-- False if the caller has answered this request before. A denial has no code, and names no client.
create or replace function duebook.record_consent_answer(request jsonb) returns json
language plpgsql set search_path = '' as $$
begin
  -- One that has ended is kept a while, so that going back to its page does not ask again.
  delete from duebook.connections
  where user_id = duebook.me() and session_id is null and allowed_at < now() - interval '1 day';

  insert into duebook.connections (user_id, request_id, client_name, redirect_uri, authorization_id, code_hash)
  values (
    duebook.me(), (request ->> 'request_id')::uuid, request ->> 'client_name', request ->> 'redirect_uri',
    request ->> 'authorization_id', request ->> 'code_hash')
  on conflict (user_id, request_id) do nothing;
  return to_json(found);
end $$;

grant execute on function duebook.record_consent_answer to authenticated;
