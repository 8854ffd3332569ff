"""The FastAPI host: wires the database, Auth, the tools and the pages together."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from importlib import import_module
from pkgutil import iter_modules

import httpx
from fastapi import FastAPI
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from duebook.auth import endpoints
from duebook.auth.tokens import TokenVerifier
from duebook.db.database import Database
from duebook.domain.dates import Clock, system_clock
from duebook.mcp_server.endpoint import PATHS, McpEndpoint
from duebook.network.guarded_client import GuardedClient
from duebook.network.rate_limit import RateLimiter
from duebook.settings import Settings
from duebook.state import AppState
from duebook.web import pages, rendering
from duebook.web.middleware.client_address import ClientAddressFromHeader
from duebook.web.middleware.observing import observe_page

_AUTH_TIMEOUT = httpx.Timeout(8, connect=3, pool=3)


def create_app(settings: Settings, clock: Clock = system_clock, guarded: GuardedClient | None = None) -> ASGIApp:
    http = httpx.AsyncClient(timeout=_AUTH_TIMEOUT)
    database = Database(settings.database_url.get_secret_value(), pool_size=settings.duebook_pool_size, clock=clock)
    guarded = guarded or GuardedClient()
    state = AppState(settings, database, http, TokenVerifier(settings, http), RateLimiter(settings), guarded)
    mcp = McpEndpoint(state)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with http, database, aclosing(state.limiter), aclosing(guarded), mcp.transport.run():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.duebook = state
    app.router.routes += [Route(path, mcp) for path in PATHS]  # first, as routes are tried in order
    app.include_router(endpoints.router)
    for module in iter_modules(pages.__path__):
        app.include_router(import_module(f"{pages.__name__}.{module.name}").router)
    rendering.install(app)

    # Not a `partial`, which uvicorn would take for an ASGI 2 app.
    async def observed(scope: Scope, receive: Receive, send: Send) -> None:
        await observe_page(app, scope, receive, send)

    if header := settings.duebook_client_ip_header:
        return ClientAddressFromHeader(observed, header, settings.duebook_trusted_proxies)
    return observed
