"""How one browser request reaches Supabase Auth."""

import re
from dataclasses import dataclass

import httpx

from duebook.domain.errors import Refused, Unavailable
from duebook.settings import Settings


class AuthUnavailable(Unavailable):
    def __init__(self) -> None:
        super().__init__("The sign-in service is not answering. Try again in a moment.")


class TooManyAttempts(Refused):
    def __init__(self, seconds: int) -> None:
        wait = "a minute" if seconds <= 60 else f"{-(-seconds // 60)} minutes"
        super().__init__(f"Too many attempts. Try again in {wait}.")
        self.seconds = seconds


def _header_text(text: str) -> str:
    return re.sub(r"[^ -~]", "?", text[:500]).strip()


@dataclass(frozen=True, slots=True)
class AuthConnection:
    settings: Settings
    http: httpx.AsyncClient
    client_ip: str
    user_agent: str = ""

    @property
    def headers(self) -> dict[str, str]:
        # Auth records these two with each session, which would otherwise name this server and its HTTP library.
        visitor = {"User-Agent": _header_text(self.user_agent), "X-Forwarded-For": _header_text(self.client_ip)}
        # It also limits attempts by address, and for that believes our word only with the secret key.
        if secret := self.settings.supabase_secret_key:
            return visitor | {"apikey": secret.get_secret_value(), "Sb-Forwarded-For": visitor["X-Forwarded-For"]}
        return visitor | {"apikey": self.settings.supabase_publishable_key}

    async def request(
        self, method: str, path: str, access_token: str | None = None, json: dict[str, str] | None = None
    ) -> httpx.Response:
        """For the calls that the `supabase` client lacks."""
        headers = self.headers | ({"Authorization": f"Bearer {access_token}"} if access_token else {})
        try:
            response = await self.http.request(method, self.settings.auth_url + path, headers=headers, json=json)
        except httpx.HTTPError as error:
            raise AuthUnavailable from error
        if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            raise AuthUnavailable
        return response
