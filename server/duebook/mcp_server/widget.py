"""The widget as an MCP Apps resource."""

from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

MIME_TYPE = "text/html;profile=mcp-app"
# Hosts cache by URI, so it holds a hash of the content. Every earlier one is answered with today's widget.
URI_PREFIX = "ui://duebook/widget-"
_FILE = files("duebook").joinpath("widget/widget.html")
WIDGET_URI = f"{URI_PREFIX}{sha256(_FILE.read_bytes()).hexdigest()[:12]}.html"


@cache
def widget_html() -> str:
    return _FILE.read_text(encoding="utf-8")


def widget_meta(public_url: str) -> dict[str, Any]:
    # Claude refuses a `ui.domain` that is not its own, and OpenAI asks for one: hence only OpenAI's key.
    return {
        "ui": {"csp": {"connectDomains": [], "resourceDomains": []}, "prefersBorder": True},
        "openai/widgetDomain": public_url,
        "openai/widgetDescription": "The user's todos, which they can tick, add to and edit right here.",
    }
