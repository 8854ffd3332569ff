"""A user's approval of a request at Auth."""

import httpx

from duebook.auth.supabase.connection import AuthConnection, AuthUnavailable
from duebook.domain.errors import SessionEnded


class Grants:
    def __init__(self, connection: AuthConnection, access_token: str) -> None:
        self.connection, self._access_token = connection, access_token

    async def approve(self, authorization_id: str) -> None:
        """Only after a button press: for a client that the user allowed before, merely looking approves it."""
        path = f"/oauth/authorizations/{authorization_id}"
        if "redirect_url" not in (await self._call("GET", path)).json():
            await self._call("POST", f"{path}/consent", {"action": "approve"})

    async def _call(self, method: str, path: str, body: dict[str, str] | None = None) -> httpx.Response:
        response = await self.connection.request(method, path, self._access_token, body)
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise SessionEnded("Sign in again.")
        if not response.is_success:
            raise AuthUnavailable
        return response
