"""What `duebook package` asks of the running deployment and its review account."""

import secrets

import httpx
import psycopg
import pytest

from duebook.directory import deployment_checks
from duebook.directory.review_client import ReviewClient
from duebook.directory.samples import add_samples
from duebook.directory.submission import ListingSettings
from duebook.directory.tool_checks import installed_tools
from tests.directory.review_setup import DEMO, ENVIRONMENT, OPERATOR, PASSWORD, fill, run_with_password, sign_up
from tests.mcp.wire import http
from tests.support import run_async
from tests.support.user import User
from tests.web.visitor import own_network


@pytest.fixture(scope="module")
def deployment(run_stack):
    with run_stack(**{name: value for name, value in OPERATOR.items() if name != "public_url"}) as running:
        yield running


def faults_of(check, stack, path=None, tamper=None):
    """`tamper(response, body)` gives the body that a faulty deployment would send at `path`."""

    async def on_response(response):
        if path and response.url.path.endswith(path):
            body = b"".join([chunk async for chunk in response.stream])
            await response.stream.aclose()
            response.stream = httpx.ByteStream(tamper(response, body))

    async def visit():
        async with ReviewClient(stack.url) as reviewer:
            reviewer.headers.update(own_network())
            reviewer.event_hooks["response"].append(on_response)
            return [fault async for fault in check(reviewer)]

    return run_async(visit())


def site(**changes):
    settings = ListingSettings(_env_file=None, **OPERATOR | changes)
    return lambda reviewer: deployment_checks.check_site(reviewer, settings)


def account(stack, *, samples=True):
    email = sign_up(stack)

    async def check(reviewer):
        async with reviewer.signed_in(email, PASSWORD):
            if samples:
                await add_samples(reviewer.call_tool)
            async for fault in deployment_checks.check_account(reviewer, f"{stack.url}/mcp", installed_tools()):
                yield fault

    return check


def replacing(old, new):
    return lambda _, body: body.replace(old, new)


def differing_each_time(_, body):
    return body.replace(b"Inbox", secrets.token_hex(3)[:5].encode())


def answering(status):
    def tamper(response, body):
        response.status_code = status
        return body

    return tamper


def test_on_loopback_the_command_faults_only_the_address_and_leaves_no_access(cli, deployment):
    email = sign_up(deployment)
    fill(user := User(http, f"{deployment.url}/mcp", deployment.token(email)))
    settings = ENVIRONMENT | {"PUBLIC_URL": deployment.url}
    done = run_with_password(cli, "package", "--demo", DEMO, "--review-account", email, **settings)
    heading, *faults = done.stderr.splitlines()
    assert done.returncode == 1 and "Nothing was written" in heading and not list(cli.folder.glob("*.zip"))
    assert faults and all(fault.endswith("must be a public https:// address.") for fault in faults), faults
    with psycopg.connect(deployment.admin_url) as admin:
        assistants = "select from auth.sessions where user_id = %s and oauth_client_id is not null and id <> %s"
        assert admin.execute(assistants, [user.id, user.session_id]).rowcount == 0
        assert admin.execute("select from auth.oauth_clients where client_name = 'duebook package'").rowcount


def test_a_good_account_passes(any_stack):
    assert faults_of(account(any_stack), any_stack) == []


@pytest.mark.parametrize(
    ("check", "path", "tamper", "named"),
    [
        (site(duebook_openai_challenge="another"), None, None, "bare verification token"),
        (site(duebook_openai_challenge=None), None, None, "bare verification token"),
        (site(), "/openai-apps-challenge", lambda _, body: b'"%s"' % body, "bare verification token"),
        (site(duebook_support_email="other@example.test"), None, None, "DUEBOOK_SUPPORT_EMAIL"),
        *((site(), page, answering(404), f"{page} answers 404") for page in ("/privacy", "/terms", "/support")),
    ],
)
def test_a_broken_rule_of_the_site(deployment, check, path, tamper, named):
    (fault,) = faults_of(check, deployment, path, tamper)
    assert named in fault


@pytest.mark.parametrize(
    ("path", "tamper", "named"),
    [
        ("/oauth-protected-resource/mcp", replacing(b'/mcp"', b'/other"'), "does not call itself"),
        ("-authorization-server", replacing(b"registration_endpoint", b"other"), "dynamic client registration"),
        ("-authorization-server", replacing(b"S256", b"other"), "PKCE"),
        ("/oauth/consent", replacing(b"duebook-package.invalid", b""), "must show the host"),
        ("/mcp", replacing(b"securitySchemes", b"other"), "other tools than this version"),
        ("/account/export", differing_each_time, "read-only tools changed"),
        ("/oauth/token", replacing(b'"refresh_token":"', b'"refresh_token":"spent'), "refreshes twice"),
    ],
)
def test_a_broken_rule_of_connecting(deployment, path, tamper, named):
    (fault,) = faults_of(account(deployment), deployment, path, tamper)
    assert named in fault


def test_an_account_without_samples(deployment):
    (fault,) = faults_of(account(deployment, samples=False), deployment)
    assert "lacks 14 of the sample todos" in fault
