"""The front page: what this is, and how to connect."""

import base64
import json
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Request, Response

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
