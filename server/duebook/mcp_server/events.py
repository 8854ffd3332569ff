"""MCP Events by webhook: as the extension has them, and in the earlier dialect that ChatGPT speaks.

The two differ in their capability, their error codes, and whether unsubscribing from nothing is an error.
"""

import base64
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from enum import IntEnum
from typing import Annotated, Any

import pydantic
from mcp.server.context import CallNext, HandlerResult
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp_types import INTERNAL_ERROR, INVALID_PARAMS, PaginatedRequestParams, RequestParams
from msgspec import Struct

from duebook.domain.errors import DuebookError, Refused
from duebook.domain.events import EVENTS, LONGEST_SUBSCRIPTION, SUBSCRIPTIONS_PER_USER, WEBHOOK, Webhook
from duebook.mcp_server.arguments import Field, Flag, Record, Text
from duebook.mcp_server.context import ToolContext
from duebook.mcp_server.outputs import BOOLEAN, INTEGER, STRING, array, record
from duebook.mcp_server.server import ContextOf, Json, Request
from duebook.mcp_server.shared_arguments import NAME
from duebook.network.guarded_client import AddressRefused, https_url
from duebook.reminders.webhook import ChallengeFailed, challenge

EXTENSION = "io.modelcontextprotocol/events"


class _Fault(IntEnum):
    """The extension's codes."""

    NOT_FOUND = -32023
    FORBIDDEN = -32024
    EXHAUSTED = -32025
    UNSUPPORTED = -32026
    CALLBACK_FAILED = -32027


_CHATGPT_CODES = dict(zip(_Fault, range(-32011, -32016, -1), strict=True))


class _Filter(Struct):
    list: Annotated[str | None, Field(NAME, "Only in this list")] = None
    tag: Annotated[str | None, Field(NAME, "Only todos with this tag")] = None
    mine: Annotated[bool, Field(Flag(), "Leave out todos that are assigned to another member")] = False


_FILTER = Record.of(_Filter)
_URL = Text(2000)
_TASK = record(
    {"id": STRING, "title": STRING, "list": STRING},
    due=STRING,
    assignee=STRING,
    cancelled=BOOLEAN,
    by=STRING | {"description": "The member who did it"},
    comment=STRING | {"description": "The new comment's first 1,000 characters"},
)
_PAYLOAD = record(
    {
        "count": INTEGER | {"description": "1, unless many todos changed at once. `tasks` has the first 20"},
        "tasks": array(_TASK),
    }
)
_LISTING = [
    {
        "name": name,
        "description": f"{description} This connection's own changes are left out.",
        "delivery": [WEBHOOK],
        "inputSchema": _FILTER.schema(),
        "payloadSchema": _PAYLOAD,
    }
    for name, description in EVENTS.items()
]


class _Delivery(pydantic.BaseModel):
    mode: str = WEBHOOK
    url: str
    secret: str = ""


class _Params(RequestParams):
    name: str
    arguments: Json | None = None
    delivery: _Delivery
    ttl_ms: Annotated[int | None, pydantic.Field(alias="ttlMs")] = None


def offer_events(server: Server[Any], context_of: ContextOf) -> None:
    """Only over HTTP: a subscription needs a credential to belong to, and a server that outlives the conversation."""

    def handler(answer: Callable[[Request, _Params, ToolContext], Awaitable[Json]]) -> Any:
        async def handle(request: Request, params: _Params) -> Json:
            if params.name not in EVENTS:
                text = f"Unknown event. The events are: {', '.join(EVENTS)}."
                raise _error(request, _Fault.NOT_FOUND, text, kind="event")
            try:
                return await answer(request, params, await context_of(request)) | {"resultType": "complete"}
            except DuebookError as error:
                raise MCPError(INVALID_PARAMS if isinstance(error, Refused) else INTERNAL_ERROR, str(error)) from None

        return handle

    async def listing(_: Request, __: PaginatedRequestParams) -> Json:
        return {"events": _LISTING, "resultType": "complete"}

    server.add_request_handler("events/list", PaginatedRequestParams, listing)
    server.add_request_handler("events/subscribe", _Params, handler(_subscribe))
    server.add_request_handler("events/unsubscribe", _Params, handler(_unsubscribe))
    server.middleware.append(_with_capabilities)


async def _with_capabilities(ctx: Request, call_next: CallNext) -> HandlerResult:
    """Added afterwards, as the SDK strips a capability that the protocol does not name."""
    result = await call_next(ctx)
    if ctx.method in ("initialize", "server/discover") and isinstance(result, dict):
        capabilities = result["capabilities"]
        capabilities |= {"events": {}, "extensions": capabilities.get("extensions", {}) | {EXTENSION: {}}}
    return result


async def _subscribe(request: Request, params: _Params, context: ToolContext) -> Json:
    if params.delivery.mode != WEBHOOK:
        raise _error(request, _Fault.UNSUPPORTED, "Events are delivered only by webhook.", feature="deliveryMode")
    wanted, subscription_id = _read_key(params, context)
    webhook = Webhook(subscription_id, params.delivery.url, _checked_secret(params.delivery.secret))
    repository = context.repository

    known = await repository.subscriptions.find(webhook)
    if known.is_stopped:
        raise _error(request, _Fault.FORBIDDEN, "The user ended this subscription on their account page.")
    list_id = known.list_id  # a refresh keeps its list, which may have been renamed
    if wanted.list and not known.exists:
        list_id = (await repository.lists.read_workspace()).require_list(wanted.list).id
    if not known.is_verified:
        assert context.guarded
        try:
            await challenge(context.guarded, webhook)
        except ChallengeFailed as failure:
            raise _error(request, _Fault.CALLBACK_FAILED, str(failure), reason=failure.reason) from None

    expires_at = await repository.subscriptions.save(
        webhook, params.name, _lifetime(params.ttl_ms), list_id=list_id, tag=wanted.tag, mine=wanted.mine
    )
    if expires_at is None:
        text = f"An account can have {SUBSCRIPTIONS_PER_USER} subscriptions. End one first."
        raise _error(request, _Fault.EXHAUSTED, text, limit="subscriptions", max=SUBSCRIPTIONS_PER_USER)
    return {"id": subscription_id, "refreshBefore": expires_at.isoformat(), "cursor": None, "truncated": False}


async def _unsubscribe(request: Request, params: _Params, context: ToolContext) -> Json:
    _, subscription_id = _read_key(params, context)
    if not await context.repository.subscriptions.remove(subscription_id) and _declares_extension(request):
        raise _error(request, _Fault.NOT_FOUND, "There is no such subscription.", kind="subscription")
    return {}


def _read_key(params: _Params, context: ToolContext) -> tuple[_Filter, str]:
    """The filter, and the id of the subscription that is meant."""
    url, wanted = params.delivery.url, _FILTER.parse(params.arguments or {})
    _URL.read(url, "delivery.url")
    try:
        https_url(url)
    except AddressRefused as refusal:
        raise Refused(str(refusal)) from None
    return wanted, context.repository.subscriptions.id_for(params.name, params.arguments or {}, url)


def _checked_secret(secret: str) -> str:
    with suppress(ValueError):
        encoded = secret.removeprefix("whsec_").rstrip("=")
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
        if secret.startswith("whsec_") and 24 <= len(key) <= 64:
            return f"whsec_{encoded}"
    raise Refused("`delivery.secret` must be whsec_ and then 24 to 64 random bytes in base64.")


def _lifetime(ttl_ms: int | None) -> timedelta:
    longest_ms = LONGEST_SUBSCRIPTION // timedelta(milliseconds=1)
    return timedelta(milliseconds=longest_ms if ttl_ms is None else min(max(ttl_ms, 1000), longest_ms))


def _declares_extension(request: Request) -> bool:
    capabilities = request.session.client_capabilities
    return bool(capabilities and EXTENSION in (capabilities.extensions or {}))


def _error(request: Request, fault: _Fault, text: str, **data: object) -> MCPError:
    return MCPError(int(fault) if _declares_extension(request) else _CHATGPT_CODES[fault], text, data or None)
