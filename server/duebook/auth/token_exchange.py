"""/oauth/token: trading a code or a refresh token for Auth's tokens."""

from base64 import b64decode
from typing import Any
from urllib.parse import parse_qsl, unquote_plus

import jwt

from duebook.auth.client_documents import is_document_url
from duebook.auth.discovery import GRANT_TYPES, is_our_resource
from duebook.auth.oauth_error import OAuthError
from duebook.auth.supabase.oauth_server import OAuthServer, Tokens, unknown_client
from duebook.db.oauth import AuthRecords, RegisteredClient
from duebook.domain.errors import SessionEnded
from duebook.domain.text import sha256_hex
from duebook.logs import log
from duebook.state import AppState

_MOST_FIELDS = 20


async def exchange(state: AppState, auth: OAuthServer, body: bytes, authorization: str) -> dict[str, Any]:
    form = _read_form(body, authorization)
    if _required(form, "grant_type") not in GRANT_TYPES:
        raise OAuthError("unsupported_grant_type", f"The grant_type must be {' or '.join(GRANT_TYPES)}.")
    if not is_our_resource(state.settings, form.get("resource", "")):
        raise OAuthError("invalid_target", f"This server grants access only to {state.settings.mcp_url}.")
    client = await _client(AuthRecords(state.database), form.get("client_id", ""))
    trade = _refresh if form["grant_type"] == "refresh_token" else _redeem_code
    tokens = await trade(state, auth, client, form)
    scope = jwt.decode(tokens.access_token, options={"verify_signature": False}).get("scope", "")
    return tokens.model_dump() | {"token_type": "Bearer", "scope": scope}


async def _redeem_code(state: AppState, auth: OAuthServer, client: RegisteredClient, form: dict[str, str]) -> Tokens:
    records, code_hash = AuthRecords(state.database), sha256_hex(_required(form, "code"))
    approved = await records.approved_code(code_hash)
    if approved is None or approved.client_id != client.id:
        raise OAuthError("invalid_grant", "The code is unknown, used, expired or withdrawn.")
    # The port too: this is the address that the code was sent to. OAuth 2.1 lets a client leave it out.
    if form.get("redirect_uri", approved.redirect_uri) != approved.redirect_uri:
        raise OAuthError("invalid_grant", "The redirect_uri is not the one that the code was sent to.")
    grant = {
        "grant_type": "authorization_code",
        "code": approved.auth_code,
        "redirect_uri": approved.auth_redirect_uri,
        "code_verifier": _required(form, "code_verifier"),
    }
    tokens = await auth.token(client, form.get("client_secret", ""), grant)
    try:
        caller = await state.tokens.verify_client(tokens.access_token)
    except SessionEnded:
        # Without the hook it would be a full user token, so it is not handed out.
        log.error("auth_issued_a_token_that_is_not_ours")
        raise OAuthError("server_error", "Sign-in is not set up right here: `duebook doctor` says how.", 500) from None
    if not await records.connect(code_hash, caller.session_id):
        raise OAuthError("invalid_grant", "The user has disconnected this client.")
    return tokens


async def _refresh(state: AppState, auth: OAuthServer, client: RegisteredClient, form: dict[str, str]) -> Tokens:
    grant = {"grant_type": "refresh_token", "refresh_token": _required(form, "refresh_token")}
    tokens = await auth.token(client, form.get("client_secret", ""), grant)
    try:
        await state.tokens.verify_client(tokens.access_token)
    except SessionEnded:
        # As after a change of address. With a token that /mcp refuses, the client would refresh for ever.
        raise OAuthError("invalid_grant", "This connection was not made for this server's address.") from None
    return tokens


async def _client(records: AuthRecords, client_id: str) -> RegisteredClient:
    if not is_document_url(client_id):
        if client := await records.client(client_id):
            return client
        raise unknown_client()
    # The document is not read again: its site may be down, and nothing in it bears on a grant that was already made.
    if client := await records.shared_client(client_id):
        return client
    raise OAuthError("invalid_grant", "Nobody has connected this client.")


def _read_form(body: bytes, authorization: str) -> dict[str, str]:
    """With the client's ID and secret, whether they came in the form or by HTTP Basic."""
    scheme, _, credentials = authorization.partition(" ")
    try:
        pairs = parse_qsl(body.decode(), max_num_fields=_MOST_FIELDS)
        if scheme.lower() == "basic":
            client_id, _, secret = b64decode(credentials).decode().partition(":")
            pairs += [("client_id", unquote_plus(client_id)), ("client_secret", unquote_plus(secret))]
    except ValueError:
        raise OAuthError("invalid_request", "The form or the Authorization header cannot be read.") from None
    form = dict(pairs)
    if len(form) != len(set(pairs)) or not all(value.isprintable() for value in form.values()):
        raise OAuthError("invalid_request", "A parameter has two values, or holds a control character.")
    return form


def _required(form: dict[str, str], name: str) -> str:
    if not form.get(name):
        raise OAuthError("invalid_request", f"The form (application/x-www-form-urlencoded) needs {name}.")
    return form[name]
