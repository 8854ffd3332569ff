"""The MCP server, the same for HTTP and stdio. The transport says who is calling."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Any

from mcp.server.caching import CacheHint
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp_types import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    CallToolRequestParams,
    GetPromptRequestParams,
    PaginatedRequestParams,
    ReadResourceRequestParams,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from duebook import __version__
from duebook.domain.errors import DuebookError, Refused
from duebook.mcp_server import resources
from duebook.mcp_server.catalogue import INSTRUCTIONS, TOOLS, call_tool, unknown_tool
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.definition import SECURITY_SCHEMES
from duebook.mcp_server.prompts import PROMPTS
from duebook.mcp_server.replies import error_reply
from duebook.mcp_server.widget import URI_PREFIX

Request = ServerRequestContext[Any, Any]
ContextOf = Callable[[Request], Awaitable[ToolContext]]
Json = dict[str, Any]

_RESOURCE_NOT_FOUND_2025 = -32002
# The catalogue is the same for everyone. Resources keep the default: private, and stale at once.
_CATALOGUE_CACHE = CacheHint(ttl_ms=5 * 60 * 1000, scope="public")
_NO_HEADER_PARAMETERS: Json = {"type": "object"}


async def answer_call(name: str, arguments: Json | None, meta: Mapping[str, Any] | None, context: ToolContext) -> Json:
    location = meta and meta.get("openai/userLocation")
    if isinstance(location, dict) and isinstance(zone := location.get("timezone"), str):
        context = replace(context, zone_hint=zone)
    try:
        return await call_tool(name, arguments, context)
    except DuebookError as error:  # over HTTP, an ended session then turns the answer into a 401
        return error_reply(error)


def build_server(context_of: ContextOf) -> Server[Any]:
    async def call(request: Request, params: CallToolRequestParams) -> Json:
        if params.name not in TOOLS:
            raise MCPError(INVALID_PARAMS, unknown_tool(params.name))
        try:
            result = await answer_call(params.name, params.arguments, request.meta, await context_of(request))
        except DuebookError as error:  # stdio could not open its database
            result = error_reply(error)
        return {**result, "resultType": "complete"}

    async def read(request: Request, params: ReadResourceRequestParams) -> Json:
        try:
            context = await context_of(request)
            if params.uri.startswith(URI_PREFIX):
                content = resources.read_widget(params.uri, context.public_url)
            else:
                content = await resources.read_markdown(params.uri, context.as_sent({}))
        except Refused as refusal:
            code = INVALID_PARAMS if request.protocol_version in MODERN_PROTOCOL_VERSIONS else _RESOURCE_NOT_FOUND_2025
            raise MCPError(code, str(refusal), {"uri": params.uri}) from None
        except DuebookError as error:
            raise MCPError(INTERNAL_ERROR, str(error)) from None
        return {"contents": [content], "resultType": "complete"}

    async def get_prompt(_: Request, params: GetPromptRequestParams) -> Json:
        if params.name not in PROMPTS:
            raise MCPError(INVALID_PARAMS, f"Unknown prompt. The prompts are: {', '.join(PROMPTS)}.")
        return {**PROMPTS[params.name].render(params.arguments or {}), "resultType": "complete"}

    listings = {
        "tools/list": {"tools": [tool.listing() for tool in TOOLS.values()]},
        "resources/list": {"resources": resources.RESOURCES},
        "resources/templates/list": {"resourceTemplates": resources.TEMPLATES},
        "prompts/list": {"prompts": [prompt.listing() for prompt in PROMPTS.values()]},
    }

    async def listing(request: Request, _: PaginatedRequestParams) -> Json:
        return {**listings[request.method], "resultType": "complete"}

    hints: Any = dict.fromkeys(listings, _CATALOGUE_CACHE) | {"resources/read": CacheHint()}
    server: Server[Any] = Server(
        "duebook",
        title="Duebook",
        version=__version__,
        instructions=INSTRUCTIONS,
        cache_hints=hints,
        get_tool_input_schema=lambda _: _NO_HEADER_PARAMETERS,
    )
    for method in listings:
        server.add_request_handler(method, PaginatedRequestParams, listing)
    server.add_request_handler("tools/call", CallToolRequestParams, call)
    server.add_request_handler("resources/read", ReadResourceRequestParams, read)
    server.add_request_handler("prompts/get", GetPromptRequestParams, get_prompt)
    # This also drops the SDK's tracing middleware, which nothing here collects.
    server.middleware[:] = [_with_security_schemes]
    return server


async def _with_security_schemes(ctx: Request, call_next: CallNext) -> HandlerResult:
    """ChatGPT wants `securitySchemes` on the tool itself, where the SDK strips what the protocol does not name."""
    result = await call_next(ctx)
    if ctx.method == "tools/list" and isinstance(result, dict):
        for tool in result["tools"]:
            tool["securitySchemes"] = SECURITY_SCHEMES
    return result
