"""The limits on a request's size, nesting and time."""

import json
import socket

import pytest

from duebook.domain import limits
from duebook.network import bodies
from tests.mcp.wire import ERAS, http, post, tool_call


@pytest.fixture(scope="module")
def user(new_user):
    return new_user()


def padded(message, size):
    return json.dumps(message).encode().ljust(size)


def nested(depth, core=0):
    for _ in range(depth):
        core = [core]
    return core


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 413)])
def test_the_size_limit_is_exact(stack, user, excess, status, chunked):
    headers, message = tool_call(user.token, "list_todos")
    body = padded(message, limits.REQUEST_BYTES + excess)
    response = http.post(f"{stack.url}/mcp", headers=headers, content=iter([body]) if chunked else body)
    assert response.status_code == status
    assert ("at most 2 MB" in response.text) == (status == 413)


def answer_to_headers_alone(stack, user, length):
    headers, _ = tool_call(user.token, "list_todos")
    lines = [f"{name}: {value}" for name, value in (headers | {"host": "localhost", "content-length": length}).items()]
    with socket.create_connection(("127.0.0.1", stack.settings.port), timeout=10) as connection:
        connection.sendall("\r\n".join(["POST /mcp HTTP/1.1", *lines, "", ""]).encode())
        return connection.makefile().readline()


def test_a_body_declared_too_large_is_refused_unread(stack, user):
    assert answer_to_headers_alone(stack, user, 10**10).startswith("HTTP/1.1 413")


def test_a_body_that_never_comes_is_given_up(stack, user, monkeypatch):
    monkeypatch.setattr(bodies, "_BODY_SECONDS", 0.2)
    assert answer_to_headers_alone(stack, user, 100).startswith("HTTP/1.1 400")


@pytest.mark.parametrize("version", ERAS)
@pytest.mark.parametrize("core", [0, float("nan"), "[[[["])
@pytest.mark.parametrize(("excess", "status"), [(0, 200), (1, 400)])
def test_the_nesting_limit_is_exact(stack, user, excess, status, core, version):
    headers, message = tool_call(user.token, "list_todos", version=version)
    message["params"]["padding"] = nested(limits.JSON_DEPTH - 2 + excess, core)
    response = post(stack, headers, message)
    assert response.status_code == status
    assert ("nest at most 32 deep" in response.text) == (status == 400)


@pytest.mark.parametrize("version", ERAS)
@pytest.mark.parametrize("start", [b"", b'["\\ud800",', b"\xef\xbb\xbf"])
@pytest.mark.parametrize("opening", [b"[", b'{"a":'])
def test_a_body_that_is_all_nesting_is_refused(stack, user, start, opening, version):
    headers, _ = tool_call(user.token, "list_todos", version=version)
    assert post(stack, headers, start + opening * 400_000).status_code == 400
