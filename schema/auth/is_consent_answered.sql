-- Whether the caller has already pressed Allow or Deny on this request.
create or replace function duebook.is_consent_answered(request jsonb) returns json
language plpgsql set search_path = '' as $$
begin
  return to_json(exists (
    select from duebook.connections where user_id = duebook.me() and request_id = (request ->> 'request_id')::uuid));
end $$;

grant execute on function duebook.is_consent_answered to authenticated;
