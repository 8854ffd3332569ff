"""How the todo commands call a tool: on the server at DUEBOOK_URL, or else as the local user.

Most of such a command's time goes into imports, so a server is reached with the standard library alone.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

import typer

from duebook.cli.terminal import show
from duebook.domain.errors import DuebookError, SessionEnded, Unavailable

Json = dict[str, Any]
Send = Callable[[str, Json], Json]

_TIMEOUT_SECONDS = 120
_HEADERS = {
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-11-25",
    "User-Agent": "duebook",  # some hosts turn urllib's away
}


class Exit(IntEnum):
    REFUSED = 1
    USAGE = 2
    NOTHING = 3  # nothing to claim, or the wait timed out
    TOKEN_ENDED = 4
    UNAVAILABLE = 5


_EXITS = {
    "usage": Exit.USAGE,
    "unauthorized": Exit.TOKEN_ENDED,
    **dict.fromkeys(("unavailable", "outcome_unknown", "rate_limited"), Exit.UNAVAILABLE),
}


class ToolClient:
    def __init__(self, send: Send, as_json: bool) -> None:
        self._send, self._as_json = send, as_json

    def call(self, tool: str, arguments: Json) -> Json:
        """The tool's whole result. A refusal is raised."""
        result = self._send(tool, arguments)
        if result.get("isError"):
            code = result["_meta"]["duebook"]["error"]["code"]
            raise (Unavailable if _EXITS.get(code) == Exit.UNAVAILABLE else DuebookError)(_text(result), code)
        return result

    def data(self, tool: str, **arguments: Any) -> Json:
        data: Json = self.call(tool, arguments)["structuredContent"]
        return data

    def print(self, text: str, data: Json) -> None:
        show(json.dumps(data) if self._as_json else text)


def _text(result: Json) -> str:
    return str(result["content"][0]["text"])


def run_tool(tool: str, arguments: Json, as_json: bool) -> Json:
    """Prints the reply, and returns its data."""
    with tool_client(as_json) as client:
        result = client.call(tool, arguments)
        data: Json = result["structuredContent"]
        client.print(_text(result), data)
        return data


@contextmanager
def tool_client(as_json: bool) -> Iterator[ToolClient]:
    """A failure inside ends the command with its exit code. With --json, it is printed as /api would send it."""
    url, token = (os.environ.get(name, "").strip() for name in ("DUEBOOK_URL", "DUEBOOK_TOKEN"))
    try:
        if url or token:
            yield ToolClient(_to_server(url, token), as_json)
        else:
            with _as_local_user() as send:
                yield ToolClient(send, as_json)
    except DuebookError as error:
        code = "unauthorized" if isinstance(error, SessionEnded) else error.code
        show(f"duebook: {error}", sys.stderr)
        if as_json:
            show(json.dumps({"code": code, "message": str(error)}))
        raise typer.Exit(_EXITS.get(code, Exit.REFUSED)) from None


def _to_server(url: str, token: str) -> Send:
    """Through /mcp, whose reply also has the text that a person reads."""
    from http.client import HTTPException
    from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

    if not re.fullmatch(
        r"(https://[\w.\[\]:-]+|http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?)(/mcp)?/?", url, re.ASCII
    ):
        raise DuebookError("Set DUEBOOK_URL to the server's https:// address, or http:// on this machine.", "usage")
    if not re.fullmatch(r"[!-~]+", token):
        raise DuebookError("Set DUEBOOK_TOKEN to a personal token. Make one on the server's /account page.", "usage")
    site = url.removesuffix("/").removesuffix("/mcp")
    # It has no handler for redirects, which would carry the token elsewhere.
    opener = OpenerDirector()
    for handler in (ProxyHandler(), HTTPSHandler()) if site.startswith("https:") else (HTTPHandler(),):
        opener.add_handler(handler)

    def send(tool: str, arguments: Json) -> Json:
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        request = Request(f"{site}/mcp", json.dumps(message).encode(), _HEADERS | {"Authorization": f"Bearer {token}"})
        try:
            with opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                return _result(response.status, response.read())
        except (OSError, HTTPException) as error:
            # urllib gives a reason only for what went wrong before the request was sent.
            if reason := getattr(error, "reason", None):
                raise Unavailable(f"Cannot reach {site}: {reason}") from None
            raise Unavailable(
                f"{site} did not answer, so a change may or may not be made.", "outcome_unknown"
            ) from None

    return send


def _result(status: int, body: bytes) -> Json:
    if status == 401:
        raise SessionEnded("DUEBOOK_TOKEN is not a token of this server, or it has ended. Make a new one on /account.")
    try:
        answer = json.loads(body)
        if "result" in answer:
            return dict(answer["result"])
        text, code = answer["error"]["message"], answer["error"]["code"]
    except (ValueError, LookupError, TypeError):
        raise Unavailable(f"The answer, with HTTP status {status}, is not Duebook's. Check DUEBOOK_URL.") from None
    if status == 429 or status >= 500:
        raise Unavailable(text, "rate_limited" if code == 429 else None)
    raise DuebookError(text)


@contextmanager
def _as_local_user() -> Iterator[Send]:
    import asyncio
    from contextlib import AsyncExitStack

    from duebook.local.local_user import local_repository
    from duebook.mcp_server.catalogue import call_tool
    from duebook.mcp_server.context import ToolContext

    with asyncio.Runner() as runner:
        opened = AsyncExitStack()
        repository = runner.run(opened.enter_async_context(local_repository()))
        try:
            context = ToolContext(repository, repository.channels.site)
            yield lambda tool, arguments: runner.run(call_tool(tool, arguments, context))
        finally:
            runner.run(opened.aclose())
