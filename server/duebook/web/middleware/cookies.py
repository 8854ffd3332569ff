"""Our cookies. They are queued on the request, so they reach whatever response it ends in, an error page too."""

import re
import secrets
from enum import StrEnum

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STAY_SIGNED_IN_SECONDS = 30 * 24 * 3600
_QUEUE = "duebook.cookies"
_CSRF_TOKEN = re.compile(r"[\w.-]{1,100}", re.ASCII)


class Cookie(StrEnum):
    ACCESS = "duebook-access"
    REFRESH = "duebook-refresh"
    ACCOUNT = "duebook-account"  # the one that scripts can read: offline, the app shows only this account's todos
    CSRF = "duebook-csrf"
    PENDING_SIGN_IN = "duebook-sign-in"
    NOTICE = "duebook-notice"
    FLASH = "duebook-flash"
    SIGNED_OUT = "duebook-signed-out"


class Cookies:
    def __init__(self, request: Request) -> None:
        self._received = request.cookies
        self._queue: dict[Cookie, tuple[str, str]] = request.scope.setdefault(_QUEUE, {})
        self._secure: bool = request.app.state.duebook.settings.public_url.startswith("https:")

    def get(self, cookie: Cookie) -> str:
        return self._queue[cookie][0] if cookie in self._queue else self.received(cookie)

    def received(self, cookie: Cookie) -> str:
        return self._received.get(self._name(cookie), "")

    def set(self, cookie: Cookie, value: str, seconds: int | None = None) -> None:
        carrier, hidden = Response(), cookie is not Cookie.ACCOUNT
        carrier.set_cookie(self._name(cookie), value, seconds, secure=self._secure, httponly=hidden, samesite="lax")
        self._queue[cookie] = value, carrier.headers["set-cookie"]

    def delete(self, *cookies: Cookie) -> None:
        for cookie in cookies:
            if self.get(cookie):
                self.set(cookie, "", 0)

    def take(self, cookie: Cookie) -> str:
        value = self.get(cookie)
        self.delete(cookie)
        return value

    def csrf_token(self) -> str:
        """This browser's secret; after a sign-in, also a dot and a mark of the account."""
        if not _CSRF_TOKEN.fullmatch(self.get(Cookie.CSRF)):
            self.set(Cookie.CSRF, secrets.token_urlsafe(32), STAY_SIGNED_IN_SECONDS)
        return self.get(Cookie.CSRF)

    def _name(self, cookie: Cookie) -> str:
        # Browsers let no other host, not even a sibling domain, set a cookie with this prefix.
        return f"__Host-{cookie}" if self._secure else cookie.value


class SendQueuedCookies:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        queue = scope.setdefault(_QUEUE, {})

        async def send_with_cookies(message: Message) -> None:
            if queue and message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Cache-Control"] = "no-store"
                for _, header in queue.values():
                    headers.append("Set-Cookie", header)
                # Reaches what the app keeps on the device, even if none of its tabs is open to hear of it.
                # It goes with the redirect and with the next page too, as WebKit ignores it on a redirect.
                if Cookie.SIGNED_OUT in queue:
                    headers["Clear-Site-Data"] = '"storage"'
            await send(message)

        await self._app(scope, receive, send_with_cookies)
