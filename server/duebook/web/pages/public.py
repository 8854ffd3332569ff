"""What anybody can read: the home, privacy, terms and support pages, and OpenAI's proof of domain."""

import base64
import json
from urllib.parse import quote, urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse

from duebook.domain import limits
from duebook.mcp_server.outputs import WHOLE_TASK
from duebook.state import CurrentState
from duebook.web.rendering import render

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def home(request: Request, state: CurrentState) -> Response:
    url = state.settings.mcp_url
    cursor = urlencode({"name": "duebook", "config": base64.b64encode(json.dumps({"url": url}).encode())})
    vscode = quote(json.dumps({"name": "duebook", "type": "http", "url": url}), safe="")
    return render(
        request,
        "home.html",
        cursor_link=f"cursor://anysphere.cursor-deeplink/mcp/install?{cursor}",
        vscode_link=f"vscode:mcp/install?{vscode}",
    )


@router.api_route("/privacy", methods=["GET", "HEAD"])
@router.api_route("/terms", methods=["GET", "HEAD"])
@router.api_route("/support", methods=["GET", "HEAD"])
async def legal_page(request: Request, state: CurrentState) -> Response:
    operator = state.settings.duebook_operator or "whoever installed it"
    return render(
        request,
        f"{request.scope['route'].path.lstrip('/')}.html",
        operator=operator,
        limits=limits,
        todo_fields=WHOLE_TASK["properties"],
    )


@router.get("/.well-known/openai-apps-challenge")
async def openai_challenge(state: CurrentState) -> Response:
    if not state.settings.duebook_openai_challenge:
        raise HTTPException(404)
    return PlainTextResponse(state.settings.duebook_openai_challenge)
