"""The FastAPI host: wires the database, Auth, the tools and the pages together."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from importlib import import_module
from pkgutil import iter_modules

import httpx
from fastapi import APIRouter, FastAPI
from starlette.routing import Route
from starlette.types import ASGIApp

from duebook.api import routes as api
from duebook.auth import endpoints
from duebook.auth.personal_tokens import PersonalTokenVerifier
from duebook.auth.tokens import TokenVerifier
from duebook.db.database import Database
from duebook.db.reminders import ReminderQueue
from duebook.domain.dates import Clock, system_clock
from duebook.mcp_server.endpoint import PATHS, McpEndpoint
from duebook.network.guarded_client import GuardedClient
from duebook.network.rate_limit import RateLimiter
from duebook.reminders.configured_channels import Channels, ShowEmail
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.reminders.sender import Sender
from duebook.settings import Settings
from duebook.state import AppState
from duebook.web import pages, rendering
from duebook.web.middleware.access_log import AccessLog
from duebook.web.middleware.client_address import ClientAddressFromHeader
from duebook.web.middleware.outage_status import SendOutagesAs429

_AUTH_TIMEOUT = httpx.Timeout(8, connect=3, pool=3)


def routers() -> list[APIRouter]:
    """Each file in web/pages/ has one."""
    page_modules = (import_module(f"{pages.__name__}.{module.name}") for module in iter_modules(pages.__path__))
    return [api.router, endpoints.router, *(module.router for module in page_modules)]


def create_app(
    settings: Settings,
    clock: Clock = system_clock,
    guarded: GuardedClient | None = None,
    reminders: ReminderSettings | None = None,
    show_email: ShowEmail | None = None,
) -> ASGIApp:
    """Without `reminders`, it sends none."""
    http = httpx.AsyncClient(timeout=_AUTH_TIMEOUT)
    guarded = guarded or GuardedClient()
    channels = Channels(reminders, settings.public_url, guarded, show_email)
    url = settings.database_url.get_secret_value()
    database = Database(url, pool_size=settings.duebook_pool_size, clock=clock, channels=channels.available)
    sender = Sender(ReminderQueue(database), channels.all)
    tokens, personal_tokens = TokenVerifier(settings, http), PersonalTokenVerifier(database)
    state = AppState(settings, database, http, tokens, personal_tokens, RateLimiter(settings), guarded, channels)
    mcp = McpEndpoint(state)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with http, database, aclosing(state.limiter), aclosing(guarded), sender.running(), mcp.transport.run():
            yield

    # FastAPI's own telemetry looks for a collector on every request, and its spans would hold the secrets in links.
    app = FastAPI(lifespan=lifespan, openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False})
    app.state.duebook = state
    app.router.routes += [Route(path, mcp) for path in PATHS]  # first, as routes are tried in order
    for router in routers():
        app.include_router(router)
    rendering.install(app)

    wrapped: ASGIApp = AccessLog(app)
    if settings.duebook_proxy_replaces_503:
        wrapped = SendOutagesAs429(wrapped)
    if header := settings.duebook_client_ip_header:
        return ClientAddressFromHeader(wrapped, header, settings.duebook_trusted_proxies)
    return wrapped
