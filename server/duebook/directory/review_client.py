"""A deployment as a reviewer meets it: through its own pages, with a password and no key."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from getpass import getpass

import httpx

from duebook.directory.samples import Json
from duebook.domain.errors import SetupError
from duebook.web.middleware.cookies import Cookie
from duebook.web.pages.web_app import PROTOCOL


def ask_password(email: str) -> str:
    """Never an argument, which the shell's history and the list of processes would show."""
    return getpass(f"Password of {email}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")


class ReviewClient(httpx.AsyncClient):
    def __init__(self, public_url: str) -> None:
        super().__init__(base_url=public_url, timeout=30)

    async def submit(self, path: str, /, **fields: str) -> httpx.Response:
        return await self.post(path, data={"csrf_token": await self._csrf_token(), **fields})

    async def call_tool(self, name: str, arguments: Json) -> Json:
        headers = {"X-CSRF-Token": await self._csrf_token(), "X-App-Protocol": str(PROTOCOL)}
        response = await self.post("/app/call", json={"name": name, "arguments": arguments}, headers=headers)
        result: Json = response.raise_for_status().json()
        return result

    @asynccontextmanager
    async def signed_in(self, email: str, password: str) -> AsyncIterator[None]:
        response = await self.submit("/sign-in", email=email, password=password)
        if response.status_code != httpx.codes.SEE_OTHER:
            raise SetupError(
                f"{email} could not sign in by password (HTTP {response.status_code}). "
                f"Sign up at {self.base_url.join('/sign-up')}, confirm the address, and then choose the password."
            )
        try:
            yield
        finally:
            with suppress(httpx.HTTPError):
                await self.submit("/account/sign-out")

    async def _csrf_token(self) -> str:
        (await self.get("/")).raise_for_status()  # any page sets the cookie
        return next((value for name, value in self.cookies.items() if name.endswith(Cookie.CSRF)), "")


@asynccontextmanager
async def open_review_client(public_url: str) -> AsyncIterator[ReviewClient]:
    try:
        async with ReviewClient(public_url) as reviewer:
            yield reviewer
    except httpx.HTTPError as error:
        how = f"answered {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else "did not answer"
        raise SetupError(f"{error.request.url.copy_with(query=None)} {how}. Run `duebook doctor`.") from None
