"""One log line and one measurement for each request other than those to /mcp, which has its own."""

import time

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from duebook.logs import log
from duebook.mcp_server.endpoint import PATHS
from duebook.network.metrics import SECONDS_BUCKETS

_PAGES = Histogram("duebook_http_seconds", "All other requests", ["route", "status"], buckets=SECONDS_BUCKETS)
_PROBES = ("/healthz", "/readyz", "/metrics")


class AccessLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] in PATHS:
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            # The route's template, as paths and queries hold secrets.
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
            _PAGES.labels(route, status).observe(seconds)
            if route not in _PROBES or status >= 400:
                client = scope["client"][0] if scope.get("client") else None
                log.info(
                    "http",
                    method=scope["method"],
                    route=route,
                    status=status,
                    client=client,
                    ms=round(seconds * 1000, 1),
                )
