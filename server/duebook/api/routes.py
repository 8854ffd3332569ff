"""POST /api/TOOL checks the token and the limits, calls the tool, and gives its structured reply."""

from functools import cache
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter, Request, Response
from msgspec import json

from duebook.api.openapi import API_TOOLS, openapi_document, request_schema
from duebook.domain import limits
from duebook.domain.errors import Refused, SessionEnded, Unavailable
from duebook.domain.text import quoted, storable
from duebook.mcp_server.catalogue import call_tool
from duebook.mcp_server.context import ToolContext
from duebook.network.bodies import BodyTooLarge, parse_json, read_body
from duebook.state import AppState, CurrentState

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator

router = APIRouter(prefix="/api", include_in_schema=False)

_FORBIDDEN = ("token_not_allowed", "token_read_only", "token_one_list", "view_only", "owner_only")
_STATUS = {
    "bad_request": 400,
    "unauthorized": 401,
    **dict.fromkeys(_FORBIDDEN, 403),
    "unknown_tool": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "rate_limited": 429,
    "unavailable": 503,
    "outcome_unknown": 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "POST"}, 413: {"Connection": "close"}}


def _response(data: object, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", **_HEADERS.get(status, {})}
    return Response(json.encode(data), status, headers, "application/json")


def _refusal(code: str, message: str, retry_after: int = 3) -> Response:
    response = _response({"code": code, "message": message}, _STATUS.get(code, 422))
    if response.status_code in (429, 503):
        response.headers["Retry-After"] = str(retry_after)
    return response


@router.get("/openapi.json")
async def describe(state: CurrentState) -> Response:
    return _response(openapi_document(state.settings.public_url))


@router.api_route("/{name}", methods=["POST", "GET", "HEAD", "PUT", "PATCH", "DELETE", "OPTIONS"])
async def call(request: Request, state: CurrentState, name: str) -> Response:
    if name not in API_TOOLS:
        return _refusal("unknown_tool", f"There is no tool {quoted(storable(name), 60)}. /api/openapi.json lists them.")
    if request.method != "POST":
        return _refusal("method_not_allowed", "Send a POST, with the arguments as JSON.")
    try:
        return await _answer(request, state, name)
    except SessionEnded:
        return _refusal("unauthorized", "Send a personal token that has not ended, as `Authorization: Bearer TOKEN`.")
    except BodyTooLarge as error:
        return _refusal("too_large", str(error))
    except (Refused, Unavailable) as error:
        return _refusal(error.code, error.for_model)


async def _answer(request: Request, state: AppState, name: str) -> Response:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    caller = await state.personal_tokens.verify(token.strip() if scheme.lower() == "bearer" else "")
    if delay := await state.limiter.call_delay(caller.user_id):
        text = f"Over the limit of {state.limiter.call_rate} calls. Try again in {delay} seconds."
        return _refusal("rate_limited", text, delay)
    repository = state.database.repository(caller)
    try:
        body = await read_body(request.receive, request.headers.get("content-length"), limits.REQUEST_BYTES)
        context = ToolContext(repository, state.settings.public_url, guarded=state.guarded)
        reply = await call_tool(name, _arguments(name, body), context)
    finally:
        await repository.confirm_session()  # a token that has ended learns nothing, not even what was wrong
    if reply.get("isError"):
        return _refusal(reply["_meta"]["duebook"]["error"]["code"], reply["content"][0]["text"])
    return _response(reply["structuredContent"])


@cache
def _validator(name: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator  # 2.5 MB, which a worker that serves no script is spared

    return Draft202012Validator(request_schema(API_TOOLS[name]))


def _arguments(name: str, body: bytes) -> dict[str, Any]:
    """A model may send "5" for 5, but a script is held to the published types."""
    if not isinstance(arguments := parse_json(body or b"{}"), dict):
        raise Refused("The body must be a JSON object of the tool's arguments.", "bad_request")
    API_TOOLS[name].arguments.parse(arguments)  # first, as it bounds the sizes, and its refusals say more
    if fault := next(_validator(name).iter_errors(arguments), None):
        place = fault.json_path.removeprefix("$.")
        raise Refused(f"`{place}` must have the {fault.validator} {fault.validator_value}.", "bad_request")
    return arguments
