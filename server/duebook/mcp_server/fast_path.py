"""Answers a plain `tools/call` without the streams, tasks and copies of the SDK's transport and dispatcher.

The SDK still checks the request, and whatever is in the least unusual is left to its transport.
tests/mcp/test_fast_path.py holds that both answer alike.
"""

from collections.abc import Mapping
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.runner import modern_error_data
from mcp.shared.inbound import InboundModernRoute, classify_inbound_request
from mcp_types import SERVER_INFO_META_KEY
from mcp_types.methods import validate_client_request
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from duebook.mcp_server.catalogue import TOOLS
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.server import answer_call

_ENVELOPE = {"jsonrpc", "id", "method", "params"}
_PARAMS = {"name", "arguments", "_meta"}
_BOTH_TYPES = ("application/json,text/event-stream", "text/event-stream,application/json")


class FastPath:
    def __init__(self, server: Server[Any]) -> None:
        self._stamp = {SERVER_INFO_META_KEY: server.server_info_stamp}

    async def answer(self, message: Any, headers: Mapping[str, str], context: ToolContext) -> dict[str, Any] | None:
        """The JSON-RPC response, or None if the transport must answer."""
        version = headers.get("mcp-protocol-version", "")
        is_modern = version in MODERN_PROTOCOL_VERSIONS
        if not (is_modern or version in HANDSHAKE_PROTOCOL_VERSIONS) or not _is_plain_call(message, headers):
            return None
        if is_modern and not isinstance(classify_inbound_request(message, headers=headers), InboundModernRoute):
            return None
        params = message["params"]
        try:
            validate_client_request("tools/call", version, params)
        except ValidationError:
            return None
        if params["name"] not in TOOLS:
            return None

        try:
            result = await answer_call(params["name"], params.get("arguments"), params.get("_meta"), context)
        except Exception as error:
            failure = modern_error_data(error).model_dump(mode="json", exclude_none=True)
            return {"jsonrpc": "2.0", "id": message["id"], "error": failure}
        if is_modern:
            result |= {"resultType": "complete", "_meta": result.get("_meta", {}) | self._stamp}
        return {"jsonrpc": "2.0", "id": message["id"], "result": result}


def _is_plain_call(message: Any, headers: Mapping[str, str]) -> bool:
    return (
        type(message) is dict
        and message.keys() == _ENVELOPE
        and message["jsonrpc"] == "2.0"
        and message["method"] == "tools/call"
        and type(message["id"]) in (int, str)
        and type(message["params"]) is dict
        and message["params"].keys() <= _PARAMS
        and headers.get("content-type") == "application/json"
        and headers.get("accept", "").replace(" ", "") in _BOTH_TYPES
    )
