"""Auth's OAuth server, called on a client's behalf. Its refusals are put into OAuth's own terms."""

from contextlib import suppress
from typing import Any
from uuid import UUID

import httpx
from pydantic import BaseModel

from duebook.auth.discovery import GRANT_TYPES
from duebook.auth.oauth_error import OAuthError
from duebook.auth.supabase.connection import AuthConnection, AuthUnavailable
from duebook.db.oauth import RegisteredClient
from duebook.domain.errors import SessionEnded, Unavailable
from duebook.logs import log


class Tokens(BaseModel):
    """All that is passed on to a client."""

    access_token: str
    expires_in: int
    refresh_token: str


def unknown_client() -> OAuthError:
    description = "The client is not registered, or its secret is wrong."
    return OAuthError("invalid_client", description, 401, {"WWW-Authenticate": 'Basic realm="Duebook"'})


class OAuthServer:
    def __init__(self, connection: AuthConnection) -> None:
        self._connection = connection

    async def register(self, name: str, redirect_uris: list[str], auth_method: str) -> tuple[UUID, str | None]:
        """The new client's ID and secret."""
        metadata = {
            "client_name": name,
            "redirect_uris": redirect_uris,
            "token_endpoint_auth_method": auth_method,
            "grant_types": GRANT_TYPES,
        }
        response = await self._call("POST", "/oauth/clients/register", json=metadata)
        if response.is_error:
            raise OAuthError("invalid_client_metadata", _reason(response))
        return UUID(response.json()["client_id"]), response.json().get("client_secret")

    async def authorize(self, client: RegisteredClient, scope: str, code_challenge: str) -> str:
        """Opens a request for /mcp, and gives its ID. Auth's redirects are read, never followed."""
        query = {
            "client_id": str(client.id),
            "redirect_uri": client.redirect_uris[0],
            "response_type": "code",
            "scope": scope,
            "resource": self._connection.settings.mcp_url,
            "code_challenge": code_challenge,
            "code_challenge_method": "S256",
        }
        response = await self._call("GET", "/oauth/authorize", params=query)
        if authorization_id := httpx.URL(response.headers.get("location", "")).params.get("authorization_id"):
            return str(authorization_id)
        raise _misconfigured("/oauth/authorize", response)

    async def approve(self, authorization_id: str, access_token: str) -> None:
        """As the user, and only after they pressed Allow: for a client that they allowed before, the GET approves."""
        request, path = self._connection.request, f"/oauth/authorizations/{authorization_id}"
        response = await request("GET", path, access_token)
        if response.is_success and "redirect_url" not in response.json():
            response = await request("POST", f"{path}/consent", access_token, json={"action": "approve"})
        if not response.is_success:
            raise SessionEnded("Sign in again.") if response.status_code in (401, 403) else AuthUnavailable()

    async def token(self, client: RegisteredClient, secret: str, grant: dict[str, str]) -> Tokens:
        # Auth takes a secret only the way that was registered there, and a stored client may have Basic.
        if client.auth_method == "client_secret_basic":
            response = await self._call("POST", "/oauth/token", data=grant, auth=(str(client.id), secret))
        else:
            credentials = {"client_id": str(client.id)} | ({"client_secret": secret} if secret else {})
            response = await self._call("POST", "/oauth/token", data=grant | credentials)
        if response.is_success:
            return Tokens.model_validate_json(response.content)
        if _error_body(response).get("error_code") == "invalid_credentials":
            raise unknown_client()
        # Auth has a dozen names for a grant that is dead, and clients know only this one.
        raise OAuthError("invalid_grant", _reason(response))

    async def _call(self, method: str, path: str, **request: Any) -> httpx.Response:
        """An error that this returns is a 400 of Auth's own: the client's doing."""
        response = await self._connection.request(method, path, **request)
        if response.status_code in (409, 429) or response.is_server_error:
            # Passed through, as the client must keep its tokens and try again.
            wait = {"Retry-After": response.headers.get("retry-after", "5")}
            busy = "The sign-in service is busy. Try again in a moment."
            raise OAuthError("temporarily_unavailable", busy, response.status_code, wait)
        if response.is_error and not (response.status_code == 400 and _error_body(response)):
            raise _misconfigured(path, response)
        return response


def _error_body(response: httpx.Response) -> dict[str, Any]:
    with suppress(ValueError, TypeError):
        return dict(response.json())
    return {}


def _reason(response: httpx.Response) -> str:
    refusal = _error_body(response)
    return str(refusal.get("error_description") or refusal.get("msg") or "The sign-in service refused this.")


def _misconfigured(path: str, response: httpx.Response) -> Unavailable:
    """A wrong key or a setting that is off: no fault of the client's, which must not lose its connection to it."""
    log.error("auth_refused_the_server", path=path, status=response.status_code)
    return Unavailable("Sign-in is not set up right here: `duebook doctor` says how.")
