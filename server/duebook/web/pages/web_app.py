"""/app: the widget as a page for a signed-in user, with the endpoint that passes its calls to the tools."""

import hashlib
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from pydantic import BaseModel, ValidationError

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.errors import Refused
from duebook.domain.limits import REQUEST_BYTES
from duebook.domain.workspace import member_handle
from duebook.mcp_server.catalogue import call_tool
from duebook.mcp_server.context import ToolContext
from duebook.network.bodies import BodyTooLarge, parse_json, read_body
from duebook.services.change_settings import read_profile
from duebook.state import AppState, CurrentState
from duebook.web.browser_session import BrowserUser, SignedIn, SignedInApi
from duebook.web.rendering import render

router = APIRouter(prefix="/app")

_FILES = {path.name: path for path in (Path(__file__).parents[2] / "widget/app").iterdir()}
# The build's hash is in every file's address, so browsers may keep them.
_VERSION = hashlib.sha256(b"".join(path.read_bytes() for _, path in sorted(_FILES.items()))).hexdigest()[:12]
# Raised, here and in widget/src/hosts/page/page.ts, when an older page could misread a reply.
PROTOCOL = 2


class _Call(BaseModel):
    name: str
    arguments: dict[str, Any] = {}
    timezone: str | None = None


@router.get("")
async def show_app(request: Request, user: SignedIn) -> HTMLResponse:
    await read_profile(user.repository)  # A session that has ended goes to sign-in, not to an empty app.
    page = render(request, "web_app.html", version=_VERSION, account=member_handle(user.caller.user_id))
    page.headers["Content-Security-Policy"] += "; manifest-src 'self'"
    return page


@router.get("/files/{name}")
async def send_file(name: str, v: str = "") -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if v == _VERSION else "no-cache",
        # These two are for the service worker, which keeps the page and its files for opening offline.
        "Content-Security-Policy": "default-src 'none'; connect-src 'self'",
        "Service-Worker-Allowed": "/app",
        "X-Content-Type-Options": "nosniff",
    }
    return FileResponse(_FILES[name], headers=headers)


async def _read_call(request: Request) -> _Call:
    try:
        body = await read_body(request.receive, request.headers.get("content-length"), REQUEST_BYTES)
        return _Call.model_validate(parse_json(body))
    except BodyTooLarge as refusal:
        raise HTTPException(413, str(refusal)) from None
    except ValidationError:
        raise Refused("Send a JSON object with a tool's `name` and its `arguments`.") from None


async def _admit(request: Request, user: BrowserUser, state: AppState) -> None:
    if request.headers.get("x-app-protocol") != str(PROTOCOL):
        # On a 403, every release of the page drops its cached copy and reloads, and keeps its unsent changes.
        raise HTTPException(403, "This copy of the app is out of date. Reload it.")
    if delay := await state.limiter.call_delay(user.caller.user_id):
        raise TooManyAttempts(delay)


@router.post("/call")
async def call(request: Request, user: SignedInApi, state: CurrentState) -> JSONResponse:
    await _admit(request, user, state)
    wanted = await _read_call(request)
    context = ToolContext(user.repository, state.settings.public_url, wanted.timezone)
    return JSONResponse(await call_tool(wanted.name, wanted.arguments, context), headers={"Cache-Control": "no-store"})


@router.get("/etag")
@router.get("/stamp")  # where an outdated page polls, and learns that it is
async def send_etag(request: Request, user: SignedInApi, state: CurrentState) -> JSONResponse:
    """What the page polls. Only when this differs from `sync_todos`' last ETag does it call that."""
    await _admit(request, user, state)
    return JSONResponse(await user.repository.lists.read_etag(), headers={"Cache-Control": "no-store"})
