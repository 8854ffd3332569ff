"""The stand-in's routes, served in front of Duebook's own on the same port."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast
from urllib.parse import urlsplit

from mcp.server.transport_security import RequestBodyLimitMiddleware
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from duebook.local.auth import authorizations, clients, email_links, oauth, password_grant, user
from duebook.local.auth.errors import AuthError
from duebook.local.auth.issuing import AUTH_PATH, Issuer
from duebook.local.auth.keys import signing_key
from duebook.local.auth.request import AuthRequest, Mail, StandIn
from duebook.settings import LOOPBACK_HOSTS

_METADATA_PATH = f"/.well-known/oauth-authorization-server{AUTH_PATH}"
_MAX_BODY_BYTES = 64 * 1024

Handler = Callable[[AuthRequest], object]
_HANDLERS: list[tuple[str, str, Handler]] = [
    ("POST", "/signup", password_grant.sign_up),
    ("POST", "/token", password_grant.token),
    ("POST", "/otp", email_links.ask_for_sign_in_link),
    ("POST", "/recover", email_links.ask_for_recovery_link),
    ("POST", "/verify", email_links.verify),
    ("GET", "/user", user.get_user),
    ("PUT", "/user", user.update_user),
    ("POST", "/logout", user.log_out),
    ("GET", "/user/oauth/grants", authorizations.list_grants),
    ("DELETE", "/user/oauth/grants", authorizations.revoke_grant),
    ("GET", "/oauth/authorize", oauth.authorize),
    ("POST", "/oauth/token", oauth.token),
    ("POST", "/oauth/clients/register", clients.register),
    ("GET", "/oauth/authorizations/{authorization_id}", authorizations.get_authorization),
    ("POST", "/oauth/authorizations/{authorization_id}/consent", authorizations.decide),
]


def with_auth(
    app: ASGIApp,
    *,
    database_url: str,
    data_folder: Path,
    public_url: str,
    send_mail: Callable[[Mail], None],
    token_seconds: int = 3600,
) -> ASGIApp:
    """`database_url` is that of the role that owns the `auth` tables. `send_mail` is called on a worker thread."""
    issuer = Issuer(public_url + AUTH_PATH, signing_key(data_folder), token_seconds)
    hosts = [str(urlsplit(public_url).hostname), *LOOPBACK_HOSTS]
    stand_in = Starlette(
        routes=_routes(StandIn(database_url, public_url, issuer, send_mail)),
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
            Middleware(RequestBodyLimitMiddleware, _MAX_BODY_BYTES),
        ],
        exception_handlers={AuthError: _error_response},
    )

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        await (stand_in if path == _METADATA_PATH or path.startswith(f"{AUTH_PATH}/") else app)(scope, receive, send)

    return dispatch


def _routes(auth: StandIn) -> list[Route]:
    # Always confirmed, as a tunnel can make a stranger look like this machine. Only the terminal sees the emails.
    settings = {"external": {"email": True}, "disable_signup": False, "mailer_autoconfirm": False}
    documents: dict[str, object] = {
        _METADATA_PATH: {
            "issuer": auth.issuer.url,
            "registration_endpoint": f"{auth.issuer.url}/oauth/clients/register",
        },
        f"{AUTH_PATH}/.well-known/jwks.json": {"keys": [auth.issuer.key.public_jwk]},
        f"{AUTH_PATH}/settings": settings,
        f"{AUTH_PATH}/health": {"name": "Duebook's stand-in for Supabase Auth"},
    }
    return [
        *(Route(path, partial(_document, document)) for path, document in documents.items()),
        *(
            Route(AUTH_PATH + path, partial(_handle, auth, handler), methods=[verb])
            for verb, path, handler in _HANDLERS
        ),
    ]


async def _document(document: object, request: Request) -> Response:
    return JSONResponse(document)


async def _handle(auth: StandIn, handler: Handler, request: Request) -> Response:
    content = await request.body()
    result = await auth.transact(lambda db: handler(AuthRequest(auth, db, request, content)))
    if isinstance(result, Response):
        return result
    if result is None:
        return Response(status_code=204)
    return Response(to_json(result), media_type="application/json", headers={"Cache-Control": "no-store"})


async def _error_response(request: Request, error: Exception) -> Response:
    return cast(AuthError, error).response(request)
