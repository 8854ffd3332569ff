"""The OAuth endpoints that a client calls itself. The one that it opens in a browser is in web/pages/consent.py."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from duebook.auth.client_metadata import read_metadata
from duebook.auth.discovery import RESOURCE_METADATA_PATH, resource_metadata, server_metadata
from duebook.auth.oauth_error import OAuthError
from duebook.auth.registration import register
from duebook.auth.supabase.oauth_server import OAuthServer
from duebook.auth.token_exchange import exchange
from duebook.db.oauth import AuthRecords
from duebook.domain.errors import Refused, Unavailable
from duebook.network.bodies import read_body
from duebook.state import CurrentState

router = APIRouter()

_MOST_BYTES = 32 * 1024
# Clients may run in any web page. Nothing here reads a cookie.
_ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}


@router.api_route("/.well-known/oauth-protected-resource", methods=["GET", "OPTIONS"])
@router.api_route(RESOURCE_METADATA_PATH, methods=["GET", "OPTIONS"])
async def protected_resource(state: CurrentState) -> Response:
    return JSONResponse(resource_metadata(state.settings), headers=_ANY_ORIGIN)


@router.api_route("/.well-known/oauth-authorization-server", methods=["GET", "OPTIONS"])
async def authorization_server(state: CurrentState) -> Response:
    return JSONResponse(server_metadata(state.settings), headers=_ANY_ORIGIN)


@router.options("/oauth/register")
@router.options("/oauth/token")
async def preflight() -> Response:
    # The wildcard does not cover the header that a client's secret may come in.
    return Response(status_code=204, headers=_ANY_ORIGIN | {"Access-Control-Allow-Headers": "*, Authorization"})


@router.post("/oauth/register")
async def register_client(request: Request, state: CurrentState) -> Response:
    records, auth = AuthRecords(state.database), OAuthServer(state.auth_connection(request))
    return await _json_response(request, 201, lambda body: register(records, auth, read_metadata(body)))


@router.post("/oauth/token")
async def token(request: Request, state: CurrentState) -> Response:
    auth, authorization = OAuthServer(state.auth_connection(request)), request.headers.get("authorization", "")
    return await _json_response(request, 200, lambda body: exchange(state, auth, body, authorization))


async def _json_response(request: Request, status: int, work: Callable[[bytes], Awaitable[dict[str, Any]]]) -> Response:
    headers = _ANY_ORIGIN | {"Cache-Control": "no-store"}
    try:
        body = await read_body(request.receive, request.headers.get("content-length"), _MOST_BYTES)
        return JSONResponse(await work(body), status, headers)
    except OAuthError as refusal:
        error = refusal
    except Refused:  # by `read_body`
        error = OAuthError("invalid_request", f"The body must arrive promptly, and hold at most {_MOST_BYTES} bytes.")
    except Unavailable as outage:
        error = OAuthError("temporarily_unavailable", str(outage), 503, {"Retry-After": "5"})
    return JSONResponse(error.fields, error.status, headers | error.headers)
