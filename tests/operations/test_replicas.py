"""Two `duebook serve` replicas that share a Redis: the rate limit, logs, metrics and proxies."""

import json
import secrets
from types import SimpleNamespace

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from duebook.network import rate_limit
from tests.mcp.wire import ERAS, http, post, request, tool_call
from tests.operations.services import frozen, production, redis
from tests.support import free_port, wait_until
from tests.support.auth_api import query_of
from tests.support.cli import Cli
from tests.support.user import User
from tests.web.visitor import Visitor

LIMIT = 30
METRICS_TOKEN = secrets.token_hex()


@pytest.fixture(scope="module")
def replicas(stack, tmp_path_factory):
    """`near` trusts loopback as its proxy, as by default; `far` trusts another address, and has no metrics token."""
    cli, port = Cli(tmp_path_factory.mktemp("replicas")), free_port()
    shared = production(stack, DUEBOOK_RATE_LIMIT=f"{LIMIT}/hour", DUEBOOK_REDIS_URL=f"redis://127.0.0.1:{port}")
    with (
        cli.serving("serve", **shared, DUEBOOK_METRICS_TOKEN=METRICS_TOKEN) as near,
        cli.serving("serve", **shared, DUEBOOK_TRUSTED_PROXIES="192.0.2.1") as far,
    ):
        yield SimpleNamespace(near=near, far=far, redis_port=port)


def statuses(user, servers):
    return [post(server, *tool_call(user.token, "list_todos")).status_code for server in servers]


def log_of(server):
    return [json.loads(line) for line in server.output().splitlines()]


def test_replicas_share_the_limit_and_each_keeps_it_without_redis(replicas, new_user):
    near, far = replicas.near, replicas.far
    with redis(replicas.redis_port) as process:

        def count_together():
            seen = statuses(new_user(), [near, far] * (LIMIT // 2 + 1))
            return seen == [200] * LIMIT + [429, 429]

        wait_until(count_together, 30)  # a replica that found Redis slow rests from it for some seconds
        with frozen([psutil.Process(process.pid)]):
            assert statuses(new_user(), [near] * (LIMIT + 1)) == [200] * LIMIT + [429]
    assert statuses(new_user(), [far] * (LIMIT + 1)) == [200] * LIMIT + [429]
    assert all("redis_failed" in server.output() for server in (near, far))
    with redis(replicas.redis_port):
        wait_until(count_together, 30)


def test_the_limit_is_for_each_user_and_says_when_to_retry(run_stack, monkeypatch):
    now = 0  # stands still, or on a slow machine the window would end between two calls
    monkeypatch.setattr(rate_limit, "time", SimpleNamespace(monotonic=lambda: now))
    with run_stack(duebook_rate_limit="3 per 2 seconds") as stack:
        eager, other = stack.new_user(), stack.new_user()
        second_session = stack.token(eager.email)
        assert statuses(eager, [stack] * 4) == [200, 200, 200, 429]
        refusal = post(stack, *tool_call(second_session, "add_todo", {"title": "Too soon"}))
        seconds, message = int(refusal.headers["retry-after"]), refusal.json()
        assert (refusal.status_code, message["id"]) == (429, 7) and 1 <= seconds <= 2
        assert f"Try again in {seconds} second" in message["error"]["message"]
        assert not -32768 <= message["error"]["code"] <= -32000  # which JSON-RPC and MCP keep for themselves
        assert statuses(other, [stack]) == [200]
        now += seconds
        assert eager.call("list_todos").tasks == []


def test_asking_for_subscriptions_does_not_hold_the_server(replicas, new_user):
    headers, message = request(new_user().token, "subscriptions/listen", {"notifications": {"toolsListChanged": True}})
    response = http.post(f"{replicas.far.url}/mcp", headers=headers, json=message, timeout=5)
    assert response.json()["error"]["code"] == -32601


def test_metrics_need_their_token_and_count_calls(replicas, new_user):
    def metrics(server, token):
        return http.get(f"{server.url}/metrics", headers={"authorization": f"Bearer {token}".strip()})

    user = new_user()
    assert {metrics(replicas.near, token).status_code for token in ("", "wrong", user.token)} == {404}
    assert {metrics(replicas.far, token).status_code for token in ("", "None", METRICS_TOKEN)} == {404}

    for tool in ("list_changes", "list_changes", "made_up_tool"):
        post(replicas.near, *tool_call(user.token, tool))
    http.get(f"{replicas.near.url}/made-up-path")
    text = metrics(replicas.near, METRICS_TOKEN).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    calls = {tuple(s.labels.values()): s.value for s in samples if s.name == "duebook_mcp_seconds_count"}
    assert calls["list_changes", "ok"] == 2
    assert not any(sent in text for sent in (user.id, "made_up_tool", "made-up-path"))


def test_the_client_and_the_scheme_are_believed_only_from_a_trusted_proxy(replicas):
    # The first address is the client's own claim; the last is a proxy of ours.
    forwarded = {"x-forwarded-for": "198.51.100.1, 203.0.113.9, 10.0.0.2", "x-forwarded-proto": "https"}
    for server, client, scheme in ((replicas.near, "203.0.113.9", "https"), (replicas.far, "127.0.0.1", "http")):
        assert http.get(f"{server.url}/terms/", headers=forwarded).headers["location"].startswith(f"{scheme}://")
        http.get(f"{server.url}/support", headers=forwarded)
        lines = wait_until(lambda server=server: [line for line in log_of(server) if line.get("route") == "/support"])
        assert [line["client"] for line in lines] == [client]


def test_logs_are_json_and_hold_no_tokens_secrets_or_todo_text(replicas, stack, new_user):
    server, private = replicas.near, "Xylophone"
    user = User(http, f"{server.url}/mcp", new_user().token)
    user.call("add_todo", title=private, notes=private, list=private, tags=[private], due="today")
    user.refused("add_todo", title=private, due=private)
    invitation = user.call("share_list", list=private).data["link"].rpartition("/")[2]
    for version in ERAS:
        for method, params in [
            (private, {}),
            ("tools/call", {"name": private}),
            ("tools/call", {"name": "add_todo", "arguments": private}),
            ("resources/read", {"uri": f"duebook://lists/{private}s"}),
            ("prompts/get", {"name": "capture", "arguments": {"text": [private]}}),
        ]:
            post(server, *request(user.token, method, params, version))
        headers, _ = request(user.token, "notifications/cancelled", version=version)
        post(server, headers, {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"reason": [private]}})
        post(server, headers, {"jsonrpc": "2.0", "id": private, "result": {private: 1}})
        post(server, headers, f"{{{private}".encode(), content_type=private)
    post(server, *tool_call(private, "list_todos"))

    visitor, link = Visitor(server), stack.sign_in_link(user.email)
    visitor.submit("/sign-in", email=user.email, password=private)
    visitor.submit(link.replace(stack.url, ""))
    feed = visitor.calendar_link().partition("/calendar/")[2].partition(".ics")[0]
    assert private in visitor.get(f"/calendar/{feed}.ics").text
    for path in (f"/join/{invitation}", f"/sign-in?next=/join/{invitation}", f"/{private}", "/privacy"):
        visitor.get(path)

    lines = wait_until(lambda: '"/privacy"' in server.output() and log_of(server))
    added = next(line for line in lines if line.get("user") == user.id)
    assert added.keys() >= {"time", "level", "ms"} and (added["operation"], added["outcome"]) == ("add_todo", "ok")
    token_hash, database_password = query_of(link)["token_hash"], stack.server_url.split(":")[2].split("@")[0]
    secret_values = [private, user.token[-20:], user.email, invitation, feed, token_hash, database_password]
    assert [value for value in (*secret_values, *visitor.cookies.values()) if value in server.output()] == []
