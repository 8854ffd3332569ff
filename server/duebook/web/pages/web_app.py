"""/app: a small host page that runs the widget for a signed-in user, and passes its calls to the same tools."""

import base64
import hashlib
import re
from pathlib import Path
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from pydantic import BaseModel, ValidationError

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.errors import Refused
from duebook.domain.limits import REQUEST_BYTES
from duebook.mcp_server.catalogue import call_tool
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.widget import widget_html
from duebook.network.bodies import BodyTooLarge, parse_json, read_body
from duebook.services.change_settings import read_profile
from duebook.state import CurrentState
from duebook.web.browser_session import SignedIn, SignedInApi
from duebook.web.rendering import render

router = APIRouter(prefix="/app")

_FOLDER = Path(__file__).parents[2] / "widget"
_FILES = {path.name: path for path in (_FOLDER / "app").iterdir()} | {"widget.html": _FOLDER / "widget.html"}
# The build's digest is in every file's address, so browsers may keep them.
_VERSION = hashlib.sha256(b"".join(path.read_bytes() for _, path in sorted(_FILES.items()))).hexdigest()[:12]


def _inline_hash(tag: str) -> str:
    text = re.findall(f"<{tag}[^>]*>(.*?)</{tag}>", widget_html(), re.DOTALL)[0]
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


# As in a chat, the widget gets no origin, no cookie and no network, even if its address is opened directly.
_WIDGET_POLICY = (
    f"default-src 'none'; script-src {_inline_hash('script')}; style-src {_inline_hash('style')}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'; sandbox allow-scripts"
)


class _Call(BaseModel):
    name: str
    arguments: dict[str, Any] = {}
    timezone: str | None = None


@router.get("")
async def show_app(request: Request, user: SignedIn) -> HTMLResponse:
    await read_profile(user.repository)  # A session that has ended goes to sign-in, not to an empty app.
    page = render(request, "web_app.html", version=_VERSION)
    page.headers["Content-Security-Policy"] += "; frame-src 'self'; manifest-src 'self'"
    return page


@router.get("/files/{name}")
async def send_file(name: str, v: str = "") -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if v == _VERSION else "no-cache",
        "Content-Security-Policy": _WIDGET_POLICY,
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


@router.post("/call")
async def call(request: Request, user: SignedInApi, state: CurrentState) -> JSONResponse:
    if delay := await state.limiter.call_delay(user.caller.user_id):
        raise TooManyAttempts(delay)
    wanted = await _read_call(request)
    context = ToolContext(user.repository, state.settings.public_url, wanted.timezone)
    return JSONResponse(await call_tool(wanted.name, wanted.arguments, context), headers={"Cache-Control": "no-store"})
