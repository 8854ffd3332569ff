"""/oauth/authorize and /oauth/token. It makes no ID tokens: the hook refuses `openid` before Auth would."""

import base64
import hashlib
import hmac
import secrets
from contextlib import suppress
from urllib.parse import parse_qsl

from mcp.server.auth.provider import construct_redirect_uri
from starlette.responses import RedirectResponse

from duebook.local.auth.clients import client_secret, find_client
from duebook.local.auth.errors import AuthError, OAuthError, invalid
from duebook.local.auth.issuing import CODE_GRANT, new_session
from duebook.local.auth.request import AuthRequest, user_by_id
from duebook.local.auth.rows import Row, find_row
from duebook.local.auth.sessions import first_tokens, next_tokens, session_of

_SCOPES = {"openid", "profile", "email", "phone", "offline_access"}


def authorize(call: AuthRequest) -> RedirectResponse:
    client = find_client(call.db, call.query("client_id"))
    if client is None:
        raise AuthError(400, "oauth_client_not_found", "invalid client_id")
    if (redirect_uri := call.query("redirect_uri")) not in client["redirect_uris"].split(","):
        raise invalid("invalid redirect_uri")
    scope, state, challenge = call.query("scope") or "email", call.query("state") or None, call.query("code_challenge")
    has_pkce = call.query("code_challenge_method") == "S256" and 43 <= len(challenge) <= 128
    if not (has_pkce and call.query("response_type") == "code" and set(scope.split()) <= _SCOPES):
        error = {"error": "invalid_request", "error_description": "Needs response_type code, PKCE and known scopes"}
        return RedirectResponse(construct_redirect_uri(redirect_uri, **error, state=state), 302)
    authorization_id = secrets.token_hex(16)
    call.db.execute("delete from auth.oauth_authorizations where expires_at < now() - interval '1 day'")
    call.db.execute(
        """
        insert into auth.oauth_authorizations
            (authorization_id, client_id, redirect_uri, scope, state, resource, code_challenge)
        values (%s, %s, %s, %s, %s, %s, %s)
        """,
        [authorization_id, client["id"], redirect_uri, scope, state, call.query("resource") or None, challenge],
    )
    return RedirectResponse(f"{call.auth.site_url}/oauth/consent?authorization_id={authorization_id}", 302)


def token(call: AuthRequest) -> Row:
    form = dict(parse_qsl(call.content.decode(errors="replace")))
    client = _authenticated_client(call, form)
    if form.get("grant_type") == "authorization_code":
        return _redeem_code(call, client, form)
    if form.get("grant_type") != "refresh_token":
        raise OAuthError("unsupported_grant_type", "Unsupported grant type")
    session = session_of(call.db, form.get("refresh_token", ""), client["id"])
    return next_tokens(call.db, call.auth.issuer, session["id"], form["refresh_token"])


def _authenticated_client(call: AuthRequest, form: dict[str, str]) -> Row:
    client_id, secret = form.get("client_id", ""), form.get("client_secret", "")
    if (header := call.request.headers.get("authorization", "")).startswith("Basic "):
        with suppress(ValueError):
            client_id, secret = base64.b64decode(header.removeprefix("Basic ")).decode().split(":", 1)
    client = find_client(call.db, client_id)
    if client is None or not hmac.compare_digest(secret.encode(), client_secret(call.auth, client).encode()):
        raise AuthError(400, "invalid_credentials", "Invalid client credentials")
    return client


def _redeem_code(call: AuthRequest, client: Row, form: dict[str, str]) -> Row:
    verifier_hash = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
    request = find_row(
        call.db,
        """
        select * from auth.oauth_authorizations where authorization_code = %s and client_id = %s and redirect_uri = %s
          and code_challenge = %s and expires_at > now() for update
        """,
        form.get("code"),
        client["id"],
        form.get("redirect_uri"),
        base64.urlsafe_b64encode(verifier_hash).decode().rstrip("="),
    )
    if request is None:
        raise OAuthError("invalid_grant", "Invalid authorization code")
    if user_by_id(call.db, request["user_id"])["banned"]:
        raise OAuthError("access_denied", "User is banned")
    session_id = new_session(call.db, request["user_id"], CODE_GRANT, client["id"], request["scope"])
    tokens = first_tokens(call.db, call.auth.issuer, session_id, CODE_GRANT)
    # Only now: the hook has read the request.
    call.db.execute("delete from auth.oauth_authorizations where id = %s", [request["id"]])
    return tokens
