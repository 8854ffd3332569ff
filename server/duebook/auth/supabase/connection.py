"""How one browser request reaches Supabase Auth."""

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


@dataclass(frozen=True, slots=True)
class AuthConnection:
    settings: Settings
    http: httpx.AsyncClient
    client_ip: str

    @property
    def headers(self) -> dict[str, str]:
        # Auth limits attempts by address. It believes our word on the browser's only with the secret key.
        if secret := self.settings.supabase_secret_key:
            return {"apikey": secret.get_secret_value(), "Sb-Forwarded-For": self.client_ip}
        return {"apikey": self.settings.supabase_publishable_key}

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
