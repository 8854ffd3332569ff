-- Auth calls this for every access token that it signs. A browser's is left alone. Auth would make an assistant's a
-- full user token too, so this narrows it to our /mcp, or to nothing if it was asked for another resource.
create or replace function duebook.access_token_hook(event jsonb) returns jsonb
language plpgsql set search_path = '' as $$
declare
  session record;
begin
  -- The session says whose token this is. The `client_id` claim does not: a second factor mints a token without it.
  select id, user_id, oauth_client_id as client_id, scopes into session
  from auth.sessions where id = (event #>> '{claims,session_id}')::uuid and oauth_client_id is not null;
  if not found then
    return event;
  end if;

  -- `openid` adds an ID token, which skips this hook, has no session to end, and which Auth's own API takes as the user.
  if session.scopes ~ '\mopenid\M' then
    return '{"error": {"http_code": 400, "message": "Duebook does not grant the scope openid."}}';
  end if;

  if event ->> 'authentication_method' = 'oauth_provider/authorization_code' then
    -- Auth would still exchange a code whose grant was revoked.
    if not exists (
      select from auth.oauth_consents
      where user_id = session.user_id and client_id = session.client_id and revoked_at is null
    ) then
      return '{"error": {"http_code": 400, "message": "The user has disconnected this client."}}';
    end if;

    -- The event does not say which code is being exchanged, so every code that could be must be for us.
    -- Auth judged expiry a moment ago and by its own clock: codes that have just expired count too.
    insert into duebook.session_audiences (session_id, audience)
    select session.id, deployment.audience
    from duebook.deployment, auth.oauth_authorizations request
    where request.user_id = session.user_id
      and request.client_id = session.client_id
      and request.status = 'approved'
      and request.expires_at > now() - interval '1 minute'
    group by deployment.audience
    having bool_and(
      request.resource is null
      or lower(rtrim(request.resource, '/')) in (deployment.audience, regexp_replace(deployment.audience, '/mcp$', ''))
    );
  end if;

  return jsonb_set(event, '{claims}', (event -> 'claims') || jsonb_build_object(
    'aud', coalesce((select audience from duebook.session_audiences where session_id = session.id), 'nobody'),
    'client_id', session.client_id,
    -- Auth's own API ignores the audience, but refuses a token whose session it cannot parse.
    'session_id', 'uuid:' || session.id,
    -- The Data API, Storage and Realtime become the role that a token names, and no role has this name.
    'role', 'duebook_assistant'
  ));
end $$;

grant execute on function duebook.access_token_hook to supabase_auth_admin;
