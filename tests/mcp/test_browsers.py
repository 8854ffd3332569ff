"""Who may call /mcp from a page, under which host name, and what anybody may read."""

import pytest

from tests.mcp.wire import http, post, tool_call

PUBLIC_URL = "https://todo.example.test"
ALLOWED = [
    PUBLIC_URL,
    "https://chatgpt.com",
    "https://claude.ai",
    "https://intranet.example.test:8443",
    "http://localhost:6274",
    "http://127.0.0.1",
    "http://[::1]:3000",
]
FOREIGN = [
    "null",
    "",
    "https://other.example",
    "http://chatgpt.com",
    "https://chatgpt.com.other.example",
    "https://sub.claude.ai",
    "https://intranet.example.test",
    "http://localhost.other.example",
    "http://127.0.0.1.other.example",
    "file://localhost",
]


@pytest.fixture(scope="module")
def public(run_stack):
    with run_stack(public_url=PUBLIC_URL, duebook_allowed_origins="https://Intranet.example.test:8443/") as running:
        yield running


@pytest.fixture(scope="module")
def user(public):
    return public.new_user()


def preflight(server, origin):
    wanted = {"access-control-request-method": "POST", "access-control-request-headers": "authorization, mcp-name"}
    return http.options(f"{server.url}/mcp", headers={"origin": origin} | wanted)


@pytest.mark.parametrize("origin", ALLOWED)
def test_an_allowed_origin_may_call_and_read_the_challenge(public, user, origin):
    asked = preflight(public, origin)
    assert asked.status_code == 204
    assert "POST" in asked.headers["access-control-allow-methods"]
    assert asked.headers["access-control-allow-headers"] == "authorization, mcp-name"

    called, challenged = (post(public, *tool_call(token, "list_todos"), origin=origin) for token in (user.token, "bad"))
    assert (called.status_code, challenged.status_code) == (200, 401)
    assert {"WWW-Authenticate", "Retry-After"} <= set(challenged.headers["access-control-expose-headers"].split(", "))
    for response in (asked, called, challenged):
        assert (response.headers["access-control-allow-origin"], response.headers["vary"]) == (origin, "Origin")
        assert "access-control-allow-credentials" not in response.headers


@pytest.mark.parametrize("origin", FOREIGN)
def test_a_foreign_origin_is_refused_even_with_a_token(public, user, origin):
    added = post(public, *tool_call(user.token, "add_todo", {"title": "From elsewhere"}), origin=origin)
    for response in (added, preflight(public, origin)):
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers
    assert user.call("list_todos").tasks == []


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("todo.example.test", 200),
        ("TODO.example.test:443", 200),
        ("localhost:8787", 200),
        ("other.example", 421),
        ("todo.example.test.other.example", 421),
        ("todo.example.test:8443", 421),
        ("10.0.0.7:8787", 421),
    ],
)
def test_mcp_answers_only_under_our_names(public, user, host, status):
    assert post(public, *tool_call(user.token, "list_todos"), host=host).status_code == status


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_health_checks_need_no_token_and_accept_any_host(public, path):
    response = http.get(public.url + path, headers={"host": "10.0.0.7:8787"})
    assert (response.status_code, response.json()) == (200, {"status": "ok"})
    assert http.head(public.url + path).status_code == 200


def test_the_challenge_leads_to_metadata_that_any_page_may_read(public):
    metadata_path = "/.well-known/oauth-protected-resource"
    challenge = http.post(f"{public.url}/mcp").headers["www-authenticate"]
    assert challenge == f'Bearer resource_metadata="{PUBLIC_URL}{metadata_path}/mcp"'
    for path in (metadata_path, f"{metadata_path}/mcp"):
        response = http.get(public.url + path, headers={"origin": "https://other.example", "host": "other.example"})
        metadata = response.json()
        assert metadata["resource"] == f"{PUBLIC_URL}/mcp"
        assert metadata["authorization_servers"] == [PUBLIC_URL]
        assert "offline_access" not in metadata["scopes_supported"]
        assert response.headers["access-control-allow-origin"] == "*"
        assert http.options(public.url + path).headers["access-control-allow-headers"] == "*"


def test_a_token_in_the_address_opens_nothing(public, user):
    headers, message = tool_call(user.token, "list_todos")
    del headers["authorization"]
    response = http.post(f"{public.url}/mcp", params={"access_token": user.token}, headers=headers, json=message)
    assert response.status_code == 401
