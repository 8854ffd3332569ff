"""For a proxy that names the client in a header of its own, as DigitalOcean's does."""

from typing import cast

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

_USUAL = b"x-forwarded-for"


class ClientAddressFromHeader:
    """Reads `header` in place of X-Forwarded-For, and like it only from a trusted proxy."""

    def __init__(self, app: ASGIApp, header: str, trusted_proxies: str) -> None:
        self._header = header.lower().encode()
        self._app = cast(ASGIApp, ProxyHeadersMiddleware(app, trusted_proxies))  # type: ignore[arg-type]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            named = [(_USUAL, value) for name, value in scope["headers"] if name == self._header]
            scope["headers"] = [header for header in scope["headers"] if header[0] != _USUAL] + named[-1:]
        await self._app(scope, receive, send)
