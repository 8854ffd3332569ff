-- The caller's assistants: each live OAuth session, and each Allow whose code could still become one.
-- Auth's list of grants would not do: it outlives sessions, and has one entry for all connections of a client.
create or replace function duebook.list_assistant_connections(request jsonb) returns json
language plpgsql security definer set search_path = '' as $$
begin
  perform duebook.require_right('account');
  return (
    select coalesce(json_agg(assistant order by allowed_at desc), '[]') from (
      -- A session that did not come through our consent page, like that of `duebook token`, has no row of ours.
      select coalesce(c.id, s.id) as id,
             coalesce(c.client_name, client.client_name, '') as name,
             coalesce(c.redirect_uri, split_part(client.redirect_uris, ',', 1)) as redirect_uri,
             coalesce(c.allowed_at, s.created_at) as allowed_at,
             granted.last_used_at,
             case when duebook.is_cut_off(s.id) then 'cut_off' else 'connected' end as state
      from auth.sessions s
      join auth.oauth_clients client on client.id = s.oauth_client_id and client.deleted_at is null
      left join duebook.connections c on c.session_id = s.id
      left join duebook.session_audiences granted on granted.session_id = s.id
      where s.user_id = duebook.me() and (s.not_after is null or s.not_after > now())
      union all
      select c.id, c.client_name, c.redirect_uri, c.allowed_at, null, 'waiting'
      from duebook.connections c
      join auth.oauth_authorizations approved using (authorization_id, user_id)
      where c.user_id = duebook.me() and approved.expires_at > now()
    ) assistant);
end $$;

grant execute on function duebook.list_assistant_connections to authenticated;
