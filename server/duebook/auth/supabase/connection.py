"""How one browser request reaches Supabase Auth."""

import re
from dataclasses import dataclass
from typing import Any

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


def auth_headers(settings: Settings, client_ip: str, user_agent: str) -> dict[str, str]:
    address = _header_text(client_ip)
    # Auth limits attempts by address, and believes ours only with the secret key. Supabase refuses that key
    # when it comes with a browser's User-Agent.
    if secret := settings.supabase_secret_key:
        headers = {"apikey": secret.get_secret_value(), "User-Agent": "Duebook", "Sb-Forwarded-For": address}
    else:
        headers = {"apikey": settings.supabase_publishable_key, "User-Agent": _header_text(user_agent)}
    return headers | {"X-Forwarded-For": address}  # Auth records it with each session


@dataclass(frozen=True, slots=True)
class AuthConnection:
    settings: Settings
    http: httpx.AsyncClient
    client_ip: str
    user_agent: str = ""

    @property
    def headers(self) -> dict[str, str]:
        return auth_headers(self.settings, self.client_ip, self.user_agent)

    async def request(self, method: str, path: str, access_token: str = "", **options: Any) -> httpx.Response:
        """For the calls that the `supabase` client lacks."""
        headers = self.headers | ({"Authorization": f"Bearer {access_token}"} if access_token else {})
        try:
            return await self.http.request(method, self.settings.auth_url + path, headers=headers, **options)
        except httpx.HTTPError as error:
            raise AuthUnavailable from error
