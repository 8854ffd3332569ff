"""/mcp: checks the origin, the token and the limits, then lets the MCP server answer.

It is a route of the FastAPI app, but plain ASGI inside: dependencies would cost as much as the call.
"""

import time
from typing import Any, NamedTuple

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp_types import INVALID_REQUEST
from msgspec import Struct, json
from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive, Scope, Send

from duebook.auth.challenge import challenge
from duebook.domain import limits
from duebook.domain.caller import Caller
from duebook.domain.errors import Refused, SessionEnded, Unavailable
from duebook.mcp_server.call_log import observe_call
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.events import offer_events
from duebook.mcp_server.fast_path import FastPath
from duebook.mcp_server.origins import Origins
from duebook.mcp_server.server import Request, build_server
from duebook.network.bodies import BodyTooLarge, parse_json, read_body
from duebook.services.personal_tokens import TOKEN_PREFIX
from duebook.state import AppState

Headers = list[tuple[bytes, bytes]]

PATHS = ("/mcp", "/mcp/")

_JSON = (b"content-type", b"application/json")
_PREFLIGHT: Headers = [(b"access-control-allow-methods", b"POST, GET, DELETE"), (b"access-control-max-age", b"7200")]
_EXPOSED = b"WWW-Authenticate, Retry-After, Mcp-Session-Id, MCP-Protocol-Version"


class Answer(NamedTuple):
    status: int
    headers: Headers
    body: bytes


class Call(Struct):
    """What is known of a request so far, for the log."""

    user_id: str | None = None
    message: Any = None
    failed: bool = False


async def _context_of(request: Request) -> ToolContext:
    carrier: Any = request.request
    context: ToolContext = carrier.scope["tool_context"]
    return context


def _has_failed(response: dict[str, Any]) -> bool:
    return "error" in response or bool(response["result"].get("isError"))


def _refusal(status: int, text: str, *headers: tuple[bytes, bytes], call: Call | None = None) -> Answer:
    # JSON-RPC has no code for "too many" or "unavailable", and MCP wants a server's own outside the reserved range.
    error = {"code": status if status in (429, 503) else INVALID_REQUEST, "message": text}
    body: dict[str, Any] = {"jsonrpc": "2.0", "error": error}
    if call and isinstance(call.message, dict) and type(call.message.get("id")) in (int, str):
        body["id"] = call.message["id"]
    return Answer(status, [_JSON, *headers], json.encode(body))


class McpEndpoint:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self._origins = Origins(state.settings)
        server = build_server(_context_of)
        offer_events(server, _context_of)
        self._fast_path = FastPath(server)
        self.transport = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, call = time.perf_counter(), Call()
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        origin = headers.get("origin")
        try:
            if origin is not None and not self._origins.allows(origin):
                status, reply_headers, body = _refusal(403, "This origin is not allowed.")
            else:
                status, reply_headers, body = await self._answer(scope, receive, headers, call)
                if origin is not None:
                    reply_headers.append((b"access-control-allow-origin", origin.encode("latin-1")))
                    reply_headers += [(b"access-control-expose-headers", _EXPOSED), (b"vary", b"Origin")]
        except ClientDisconnect:
            return
        if status != 204:
            reply_headers.append((b"content-length", b"%d" % len(body)))
        await send({"type": "http.response.start", "status": status, "headers": reply_headers})
        await send({"type": "http.response.body", "body": body})
        observe_call(call.message, call.user_id, status, call.failed, time.perf_counter() - started)

    async def _answer(self, scope: Scope, receive: Receive, headers: dict[str, str], call: Call) -> Answer:
        if not self._origins.is_our_host(headers.get("host", "")):
            return _refusal(421, "This server's address is its PUBLIC_URL, and the Host header names another.")
        if scope["method"] == "OPTIONS":
            wanted = headers.get("access-control-request-headers", "").encode("latin-1")
            return Answer(204, [*_PREFLIGHT, (b"access-control-allow-headers", wanted)], b"")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token:
            return self._challenge(had_token=False)
        try:
            call.user_id = (caller := await self._caller(token.strip())).user_id
            delay = await self._state.limiter.call_delay(caller.user_id)
            body = await read_body(receive, headers.get("content-length"), limits.REQUEST_BYTES)
            call.message = parse_json(body)
            if delay:
                text = f"Over the limit of {self._state.limiter.call_rate} calls. Try again in {delay} seconds."
                return _refusal(429, text, (b"retry-after", b"%d" % delay), call=call)

            context = ToolContext(
                self._state.database.repository(caller), self._state.settings.public_url, guarded=self._state.guarded
            )
            answer = await self._dispatch(scope, receive, headers, body, call, context)
            await context.repository.confirm_session()
            return answer
        except SessionEnded:
            return self._challenge(had_token=True)
        except Unavailable as error:
            return _refusal(503, str(error), (b"retry-after", b"3"), call=call)
        except BodyTooLarge as error:
            return _refusal(413, str(error), (b"connection", b"close"))
        except Refused as refusal:
            return _refusal(400, str(refusal))

    async def _caller(self, token: str) -> Caller:
        if token.startswith(TOKEN_PREFIX):
            return await self._state.personal_tokens.verify(token)
        return await self._state.tokens.verify_client(token)

    async def _dispatch(
        self, scope: Scope, receive: Receive, headers: dict[str, str], body: bytes, call: Call, context: ToolContext
    ) -> Answer:
        plain_post = scope["method"] == "POST" and len(headers) == len(scope["headers"])  # no header comes twice
        if plain_post and (response := await self._fast_path.answer(call.message, headers, context)):
            call.failed = _has_failed(response)
            return Answer(200, [_JSON], json.encode(response))

        # Collected instead of sent, because a dead session must still be able to turn the answer into a 401.
        sent: list[Message] = []
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def collect(message: Message) -> None:
            sent.append(message)

        await self.transport.handle_request({**scope, "tool_context": context}, replay, collect)
        start, *chunks = sent
        kept = [header for header in start["headers"] if header[0] != b"content-length"]
        reply = b"".join(chunk.get("body", b"") for chunk in chunks)
        call.failed = reply.startswith(b"{") and _has_failed(json.decode(reply))
        return Answer(start["status"], kept, reply)

    def _challenge(self, *, had_token: bool) -> Answer:
        header, body = challenge(self._state.settings, had_token=had_token)
        return Answer(401, [_JSON, (b"www-authenticate", header.encode())], json.encode(body))
