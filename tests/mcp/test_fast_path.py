"""The fast path answers exactly as the SDK's transport does, and is what ordinary calls take."""

import json
import re
from contextlib import suppress

import pytest
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from tests.mcp.wire import ENVELOPE, ERAS, HANDSHAKE, MODERN, post, request, tool_call

# The same to the transport, but not what the fast path accepts.
DETOUR = {"content_type": "application/json; charset=utf-8"}
VERSIONS = (*ERAS, "2025-06-18", "2025-03-26")
VERSION_KEY, CAPABILITIES_KEY = ENVELOPE


@pytest.fixture
def transported(monkeypatch):
    """Grows by one for each request that reaches the SDK's transport."""
    seen, handle = [], StreamableHTTPSessionManager.handle_request

    async def counting(self, scope, receive, send):
        seen.append(scope["method"])
        await handle(self, scope, receive, send)

    monkeypatch.setattr(StreamableHTTPSessionManager, "handle_request", counting)
    return seen


@pytest.fixture(scope="module")
def user(new_user):
    user = new_user("Europe/Berlin")
    user.call("add_todos", todos=[{"title": "Käse 🧀 \u2028 <b>", "due": "today", "tags": ["x"]}, {"title": "Bread"}])
    return user


def seen_by_client(response):
    headers = {name: value for name, value in response.headers.items() if name not in ("date", "content-length")}
    is_json = headers.get("content-type") == "application/json" and response.content
    body = response.json() if is_json else response.text
    with suppress(KeyError, TypeError):
        del body["result"]["_meta"]["duebook"]["now"]
    return response.status_code, headers, body


@pytest.fixture
def both_ways(stack, transported):
    """Sends a request as it is, then through the transport. Tells whether the first took the fast path."""

    def send(headers, message):
        direct = post(stack, headers, message)
        took_fast_path = not transported
        transported.clear()
        detoured = post(stack, headers, message, **DETOUR)
        assert transported == ["POST"]
        assert seen_by_client(direct) == seen_by_client(detoured)
        return took_fast_path

    return send


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "params",
    [
        {"name": "list_todos"},
        {"name": "list_todos", "arguments": None},
        {"name": "list_todos", "arguments": {"query": "käse"}, "_meta": {"progressToken": 1}},
        {"name": "show_todos", "arguments": {"view": "today"}},
        {"name": "get_agenda", "_meta": {"openai/userLocation": {"timezone": "Asia/Tokyo"}}},
        {"name": "list_todos", "arguments": {"limit": "many"}},
        {"name": "list_todos", "arguments": {"limit": float("nan")}},
        {"name": "add_todo", "arguments": {"titel": "Typo"}},
        {"name": "complete_todo", "arguments": {"id": "missing"}},
    ],
    ids=json.dumps,
)
def test_ordinary_calls_and_their_refusals_take_the_fast_path(both_ways, user, params, version):
    assert both_ways(*request(user.token, "tools/call", params, version))


@pytest.mark.parametrize("version", ERAS)
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"name": "no_such_tool"},
        {"name": "工具"},
        {"name": 5},
        {"name": "list_todos", "unknown": 1},
        {"name": "list_todos", "arguments": []},
        {"name": "list_todos", "arguments": "{}"},
        {"name": "list_todos", "task": {"ttl": 1}},
        {"name": "list_todos", "requestState": 5},
        {"name": "list_todos", "inputResponses": {"a": {}}},
        {"name": "list_todos", "_meta": {"progressToken": []}},
        {"name": "list_todos", "_meta": {VERSION_KEY: "2099-01-01"}},
        {"name": "list_todos", "_meta": {VERSION_KEY: HANDSHAKE}},
        {"name": "list_todos", "_meta": ENVELOPE},
        {"name": "list_todos", "_meta": {CAPABILITIES_KEY: "all"}},
        {"name": "list_todos", "_meta": {CAPABILITIES_KEY: {"roots": 1}}},
        {"name": "list_todos", "_meta": {"io.modelcontextprotocol/clientInfo": {"name": 1}}},
        {"name": "list_todos", "_meta": {"io.modelcontextprotocol/logLevel": "loud"}},
    ],
    ids=json.dumps,
)
def test_odd_parameters(both_ways, user, params, version):
    both_ways(*request(user.token, "tools/call", params, version))


@pytest.mark.parametrize("version", ERAS)
@pytest.mark.parametrize(
    "change",
    [
        *({"id": request_id} for request_id in (0, -1, 2**63, 10**30, "", "7", "ид", 1.5, 1.0, True, None, [])),
        {"jsonrpc": "1.0"},
        {"extra": 1},
        {"result": {}},
        {"params": None},
        {"params": []},
        {"params": {"name": "list_todos"}},
        {"params": {"name": "list_todos", "_meta": 1}},
    ],
    ids=json.dumps,
)
def test_odd_envelopes(both_ways, user, change, version):
    headers, message = tool_call(user.token, "list_todos", version=version)
    both_ways(headers, message | change)


@pytest.mark.parametrize("version", ERAS)
@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("mcp-protocol-version", value) for value in (None, "", "2099-01-01", "2024-11-05", MODERN, HANDSHAKE)),
        *(("mcp-method", value) for value in (None, "tools/list")),
        *(("mcp-name", value) for value in (None, "add_todo", "=?base64?bGlzdF90b2Rvcw==?=", "=?base64?!?=")),
        *(("accept", value) for value in ("application/json", "text/event-stream", "*/*", "text/html")),
        ("mcp-session-id", "left-over"),
        ("mcp-param-limit", "3"),
        ("last-event-id", "1"),
    ],
)
def test_odd_headers(both_ways, user, name, value, version):
    headers, message = tool_call(user.token, "list_todos", version=version)
    both_ways({name: value for name, value in (headers | {name: value}).items() if value is not None}, message)


@pytest.mark.parametrize("version", ERAS)
def test_a_write_happens_once_and_reads_the_same(stack, new_user, version):
    answers = []
    for detour in ({}, DETOUR):
        user = new_user("UTC")
        todo = user.call("add_todo", title="Rent").tasks[0]["id"]
        arguments = {"changes": [{"id": todo, "append_notes": "paid"}]}
        response = post(stack, *tool_call(user.token, "update_todos", arguments, version), **detour)
        assert user.call("list_todos").tasks[0]["notes"] == "paid"
        change = response.json()["result"]["structuredContent"]["change"]
        answers.append(re.sub(f"{todo}|{change}", "ID", json.dumps(seen_by_client(response), sort_keys=True)))
    assert answers[0] == answers[1]
