"""/oauth/authorize and /oauth/token: the MCP SDK's handlers, over the `auth` tables.

It makes no ID tokens: the hook refuses `openid` before Auth would.
"""

import json
import secrets
from typing import cast
from uuid import UUID

from mcp.server.auth.handlers.authorize import AuthorizationHandler
from mcp.server.auth.handlers.token import TokenHandler
from mcp.server.auth.middleware.client_auth import ClientAuthenticator
from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from starlette.requests import Request
from starlette.responses import Response

from duebook.local.auth.call import StandIn, user_by_id
from duebook.local.auth.clients import find_client
from duebook.local.auth.issuing import CODE_GRANT, new_session
from duebook.local.auth.refusals import AuthError, OAuthError, invalid
from duebook.local.auth.rows import Connection, find_row
from duebook.local.auth.sessions import first_tokens, next_tokens, session_of

Client = OAuthClientInformationFull
SdkProvider = OAuthAuthorizationServerProvider[AuthorizationCode, RefreshToken, AccessToken]


async def authorize(auth: StandIn, request: Request) -> Response:
    provider = Provider(auth)
    if await provider.get_client(request.query_params.get("client_id", "")) is None:
        raise AuthError(400, "oauth_client_not_found", "invalid client_id")
    response = await AuthorizationHandler(cast(SdkProvider, provider)).handle(request)
    if response.status_code == 400:
        raise invalid(_description(response))
    return response


async def token(auth: StandIn, request: Request) -> Response:
    provider = cast(SdkProvider, Provider(auth))
    response: Response = await TokenHandler(provider, ClientAuthenticator(provider)).handle(request)
    if response.status_code == 401:
        raise AuthError(400, "invalid_credentials", _description(response))
    return response


def _description(response: Response) -> str:
    return str(json.loads(bytes(response.body))["error_description"])


class Provider:
    """The part of the SDK's provider that those two handlers call."""

    def __init__(self, auth: StandIn) -> None:
        self.auth = auth

    async def get_client(self, client_id: str) -> Client | None:
        return await self.auth.transact(lambda db: find_client(self.auth, db, client_id))

    async def authorize(self, client: Client, params: AuthorizationParams) -> str:
        if not 43 <= len(params.code_challenge) <= 128:
            raise AuthorizeError("invalid_request", "code_challenge must be between 43 and 128 characters")
        authorization_id = secrets.token_hex(16)

        def store(db: Connection) -> None:
            db.execute("delete from auth.oauth_authorizations where expires_at < now() - interval '1 day'")
            db.execute(
                """
                insert into auth.oauth_authorizations
                    (authorization_id, client_id, redirect_uri, scope, state, resource, code_challenge)
                values (%s, %s, %s, %s, %s, %s, %s)
                """,
                [
                    authorization_id,
                    client.client_id,
                    str(params.redirect_uri),
                    " ".join(params.scopes or ["email"]),
                    params.state,
                    params.resource or None,
                    params.code_challenge,
                ],
            )

        await self.auth.transact(store)
        return f"{self.auth.site_url}/oauth/consent?authorization_id={authorization_id}"

    async def load_authorization_code(self, client: Client, code: str) -> AuthorizationCode | None:
        query = "select * from auth.oauth_authorizations where authorization_code = %s"
        request = await self.auth.transact(lambda db: find_row(db, query, code))
        if request is None:
            return None
        return AuthorizationCode(
            code=code,
            scopes=request["scope"].split(),
            expires_at=request["expires_at"].timestamp(),
            client_id=str(request["client_id"]),
            code_challenge=request["code_challenge"],
            redirect_uri=request["redirect_uri"],
            redirect_uri_provided_explicitly=True,
        )

    async def exchange_authorization_code(self, client: Client, code: AuthorizationCode) -> OAuthToken:
        return await self.auth.transact(lambda db: self._exchange(db, code.code))

    def _exchange(self, db: Connection, code: str) -> OAuthToken:
        issuer = self.auth.issuer
        request = find_row(db, "select * from auth.oauth_authorizations where authorization_code = %s for update", code)
        if request is None:
            raise OAuthError("invalid_grant", "Invalid authorization code")
        user = user_by_id(db, request["user_id"])
        if user["banned"]:
            raise OAuthError("access_denied", "User is banned")
        session_id = new_session(db, user["id"], CODE_GRANT, request["client_id"], request["scope"])
        tokens = OAuthToken(**first_tokens(db, issuer, session_id, CODE_GRANT))
        # Only now: the hook has read the request.
        db.execute("delete from auth.oauth_authorizations where id = %s", [request["id"]])
        return tokens

    async def load_refresh_token(self, client: Client, token: str) -> RefreshToken:
        session = await self.auth.transact(lambda db: session_of(db, token, UUID(client.client_id)))
        return RefreshToken(token=token, client_id=client.client_id, scopes=session["scopes"].split())

    async def exchange_refresh_token(self, client: Client, refresh: RefreshToken, scopes: list[str]) -> OAuthToken:
        def exchange(db: Connection) -> OAuthToken:
            session = session_of(db, refresh.token, UUID(client.client_id))
            return OAuthToken(**next_tokens(db, self.auth.issuer, session["id"], refresh.token))

        return await self.auth.transact(exchange)
