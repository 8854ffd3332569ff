create or replace function duebook.read_personal_tokens(request jsonb) returns json
language plpgsql stable set search_path = '' as $$
begin
  return (
    select coalesce(json_agg(token order by created_at desc), '[]') from (
      select id, name, read_only, list_id, created_at, expires_at, last_used_at,
        duebook.token_state(expires_at, duebook.me(), list_id) as state
      from duebook.personal_tokens) token);
end $$;

grant execute on function duebook.read_personal_tokens to authenticated;
