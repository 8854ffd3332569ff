"""The scenarios of MCP's conformance suite that apply to any server. The others need its fixture tools."""

import json
import subprocess

import pytest

from tests.interop.conftest import PROGRAMS
from tests.support import free_port
from tests.support.auth_api import new_address
from tests.support.oauth_client import OAuthClient
from tests.support.proxies import reverse_proxy
from tests.web.visitor import Visitor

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
    token = new_user().token

    async def add_token(request, forward):
        headers = request.headers.mutablecopy()
        headers["authorization"] = f"Bearer {token}"
        return await forward(headers=headers)

    with reverse_proxy(stack.url, add_token) as url:
        yield f"{url}/mcp"


def checks_in(folder):
    return [check for report in folder.rglob("checks.json") for check in json.loads(report.read_text())]


@pytest.mark.parametrize(("scenario", "version"), SCENARIOS)
def test_scenario(run_checker, signed_in_url, tmp_path, scenario, version):
    options = ["--url", signed_in_url, "--scenario", scenario, "--spec-version", version, "--output-dir", tmp_path]
    done = run_checker("conformance", "server", *options)
    checks = checks_in(tmp_path)
    assert any(check["status"] == "SUCCESS" for check in checks), done.stdout + done.stderr
    faults = {check["id"]: check.get("errorMessage") for check in checks if check["status"] in ("FAILURE", "WARNING")}
    assert {name: fault for name, fault in faults.items() if name not in NEED_FIXTURE_TOOLS} == {}


def test_the_authorization_server_scenarios(any_stack, node_env, tmp_path):
    """As a public client: the suite sends no secret to a server that offers the method none."""
    port = free_port()
    client = OAuthClient(any_stack, redirect_uri=f"http://127.0.0.1:{port}/callback").register()
    command = [PROGRAMS / "conformance", "authorization", "--url", any_stack.url, "--client-id", client.id]
    command += ["--resource", client.resource, "--port", str(port), "--output-dir", tmp_path]
    with (
        subprocess.Popen(command, cwd=tmp_path, env=node_env, stdout=subprocess.PIPE, text=True) as suite,
        Visitor(any_stack) as person,
    ):
        try:
            url = next(line.strip() for line in suite.stdout if line.startswith(f"{any_stack.url}/oauth/authorize?"))
            consent = person.sign_in(new_address()).get(url).headers["location"]
            person.get(person.submit(consent, action="approve").headers["location"])
            suite.communicate(timeout=120)
        finally:
            suite.kill()
    checks = checks_in(tmp_path)
    assert [check for check in checks if check["status"] not in ("SUCCESS", "INFO")] == []
    assert {"authorization-server-metadata", "authorization-code-grant"} <= {check["id"] for check in checks}
