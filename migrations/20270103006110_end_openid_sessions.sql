-- The hook now refuses the scope `openid`, so a session that has it can never refresh. Ending it here also stops its
-- last access token, which Auth's own API would still take, and takes it off the account page.
delete from auth.oauth_authorizations where scope ~ '\mopenid\M';
delete from auth.sessions where oauth_client_id is not null and scopes ~ '\mopenid\M';
