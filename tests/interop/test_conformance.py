"""The scenarios of MCP's conformance suite that apply to any server. The others need its fixture tools."""

import json

import httpx
import pytest
from starlette.requests import Request
from starlette.responses import Response

from duebook.network.listening import listen
from tests.support.stack import serving

MODERN, LEGACY = "2026-07-28", "2025-11-25"
SCENARIOS = [
    *((name, LEGACY) for name in ("server-initialize", "ping")),
    *(
        (name, version)
        for name in ("tools-list", "resources-list", "prompts-list", "dns-rebinding-protection")
        for version in (LEGACY, MODERN)
    ),
    *(
        (name, MODERN)
        for name in ("caching", "http-header-validation", "sep-2164-resource-not-found", "server-stateless")
    ),
]
NEED_FIXTURE_TOOLS = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}


@pytest.fixture(scope="module")
def signed_in_url(stack, new_user):
    """The suite cannot send a token, so this proxy adds one. All else passes unchanged, Host and Origin included."""
    authorization = (b"authorization", f"Bearer {new_user().token}".encode())

    async def proxy(scope, receive, send):
        request = Request(scope, receive)
        headers = [*request.headers.raw, authorization]
        forwarded = httpx.Request(request.method, f"{stack.url}/mcp", headers=headers, content=await request.body())
        reply = await client.send(forwarded)
        await Response(reply.content, reply.status_code, reply.headers)(scope, receive, send)

    client = httpx.AsyncClient(limits=httpx.Limits(max_keepalive_connections=0))
    options = {"lifespan": "off", "log_config": None, "date_header": False, "server_header": False}
    with listen("127.0.0.1", 0) as listener, serving(proxy, listener, **options):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"


@pytest.mark.parametrize(("scenario", "version"), SCENARIOS)
def test_scenario(run_checker, signed_in_url, tmp_path, scenario, version):
    options = ["--url", signed_in_url, "--scenario", scenario, "--spec-version", version, "--output-dir", tmp_path]
    done = run_checker("conformance", "server", *options)
    checks = [check for report in tmp_path.rglob("checks.json") for check in json.loads(report.read_text())]
    assert any(check["status"] == "SUCCESS" for check in checks), done.stdout + done.stderr
    faults = {check["id"]: check.get("errorMessage") for check in checks if check["status"] in ("FAILURE", "WARNING")}
    assert {name: fault for name, fault in faults.items() if name not in NEED_FIXTURE_TOOLS} == {}
