"""Hands a plain `tools/call` straight to the SDK's dispatcher, without the streams and tasks of its transport.

Whatever is in the least unusual is left to the transport. tests/mcp/test_short_path.py holds that both answer alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import anyio
from mcp.server.connection import Connection
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.runner import ServerRunner, modern_error_data
from mcp.shared.exceptions import NoBackChannelError
from mcp.shared.inbound import InboundModernRoute, classify_inbound_request
from mcp.shared.message import MessageMetadata, ServerMessageMetadata
from mcp.shared.transport_context import TransportContext
from mcp_types import INVALID_PARAMS, SERVER_INFO_META_KEY
from mcp_types.methods import validate_client_request
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from starlette.requests import Request

_ENVELOPE = {"jsonrpc", "id", "method", "params"}
_BOTH_TYPES = ("application/json,text/event-stream", "text/event-stream,application/json")
_TRANSPORT = TransportContext(kind="streamable-http", can_send_request=False)


@dataclass(slots=True)
class _Exchange:
    """The SDK's `DispatchContext` for one JSON request and its answer: there is no way back to the client."""

    request_id: int | str
    message_metadata: MessageMetadata
    transport: TransportContext = _TRANSPORT
    can_send_request: bool = False

    @property
    def cancel_requested(self) -> anyio.Event:
        return anyio.Event()

    async def send_raw_request(self, method: str, *_: Any, **__: Any) -> dict[str, Any]:
        raise NoBackChannelError(method)

    async def notify(self, *_: Any, **__: Any) -> None:
        pass

    async def progress(self, *_: Any, **__: Any) -> None:
        pass


class ShortPath:
    def __init__(self, server: Server[Any]) -> None:
        self._stamp = {SERVER_INFO_META_KEY: server.server_info_stamp}
        self._tools = server.get_request_handler("tools/call")
        server.middleware.insert(0, self._call_without_copying)
        # No handler asks who the client is or keeps state, so one runner for each version serves everybody.
        self._runners = {
            version: ServerRunner(server, Connection.from_envelope(version, None, None), {})
            for version in (*HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS)
        }

    async def answer(self, message: Any, headers: Mapping[str, str], request: object) -> dict[str, Any] | None:
        """The JSON-RPC response, or None if the transport must answer. Handlers get `request` as `ctx.request`."""
        version = headers.get("mcp-protocol-version", "")
        if version not in self._runners or not _is_plain_call(message, headers):
            return None
        is_modern = version in MODERN_PROTOCOL_VERSIONS
        if is_modern and not isinstance(classify_inbound_request(message, headers=headers), InboundModernRoute):
            return None

        exchange = _Exchange(message["id"], ServerMessageMetadata(request_context=request))
        try:
            result = await self._runners[version].on_request(exchange, "tools/call", message["params"])
        except Exception as error:
            failure = modern_error_data(error)
            # Bad parameters and unknown tools are refused before any tool runs, so the transport can do it again.
            if failure.code == INVALID_PARAMS:
                return None
            return {"jsonrpc": "2.0", "id": message["id"], "error": failure.model_dump(mode="json", exclude_none=True)}
        return {"jsonrpc": "2.0", "id": message["id"], "result": result}

    async def _call_without_copying(self, ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        """The dispatcher would copy the whole reply through its models, but ours is plain JSON already."""
        if not self._tools or isinstance(ctx.request, Request):  # it came through the transport
            return await call_next(ctx)
        validate_client_request(ctx.method, ctx.protocol_version, ctx.params)
        result: Any = await self._tools.handler(ctx, self._tools.params_type.model_validate(ctx.params, by_name=False))
        if ctx.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return {**result, "_meta": result.get("_meta", {}) | self._stamp}
        return {name: value for name, value in result.items() if name != "resultType"}


def _is_plain_call(message: Any, headers: Mapping[str, str]) -> bool:
    return (
        type(message) is dict
        and message.keys() == _ENVELOPE
        and message["jsonrpc"] == "2.0"
        and message["method"] == "tools/call"
        and type(message["id"]) in (int, str)
        and type(message["params"]) is dict
        and headers.get("content-type") == "application/json"
        and headers.get("accept", "").replace(" ", "") in _BOTH_TYPES
    )
