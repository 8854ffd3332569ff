create or replace function duebook.access_token_hook(event jsonb) returns jsonb
language plpgsql set search_path = '' as $$
declare
    token_session uuid := event #>> '{claims,session_id}';
    token_client uuid := event #>> '{claims,client_id}';
    granted text;
begin
    if token_client is null then
        return event;
    end if;

    if event ->> 'authentication_method' = 'oauth_provider/authorization_code' then
        -- The event does not say which code is being exchanged, so every code that could be must be for us.
        -- Auth judged expiry a moment ago and by its own clock: codes that have just expired count too.
        insert into duebook.session_audiences (session_id, audience)
        select token_session, deployment.audience
        from duebook.deployment, auth.oauth_authorizations request
        where request.user_id = (event ->> 'user_id')::uuid
          and request.client_id = token_client
          and request.status = 'approved'
          and request.expires_at > now() - interval '1 minute'
        group by deployment.audience
        having bool_and(
            request.resource is null
            or lower(rtrim(request.resource, '/')) in (deployment.audience, regexp_replace(deployment.audience, '/mcp$', ''))
        );
    end if;

    select audience into granted from duebook.session_audiences where session_id = token_session;
    if granted is null then
        return event;
    end if;
    -- Auth's own endpoints look only at the first audience.
    return jsonb_set(event, '{claims,aud}', jsonb_build_array('authenticated', granted));
end
$$;

grant execute on function duebook.access_token_hook to supabase_auth_admin;
