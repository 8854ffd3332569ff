"""The guide's set-up: real Auth behind a gateway, a pooler and a mail server that behave as the hosted ones do."""

import asyncio
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from duebook.doctor import run_checks
from duebook.doctor.findings import DoctorSettings, Fault, Passed
from tests.support import run_async, wait_until
from tests.support.auth_api import new_address, ok
from tests.support.calls import race
from tests.support.oauth_client import OAuthClient
from tests.support.pooler import supavisor
from tests.support.proxies import GATEWAY_CLIENT_HEADER, PUBLISHABLE_KEY, SECRET_KEY, reverse_proxy, supabase_gateway
from tests.support.real_auth import running_real_stack
from tests.support.throttling_smtp import throttling_smtp
from tests.web.journey import PASSWORD, Assistant, create_account, press
from tests.web.visitor import Visitor, text_of

pytestmark = pytest.mark.slow
NO_FORWARDING = {"GOTRUE_SECURITY_SB_FORWARDED_FOR_ENABLED": "false"}


def hosted_services(stack, running):
    gateway = running.enter_context(reverse_proxy(f"http://127.0.0.1:{stack.auth_port}", supabase_gateway))
    stack.pooler = running.enter_context(supavisor(stack.server_url))
    stack.provider = running.enter_context(throttling_smtp(per_second=1))
    stack.overrides["auth"] = {
        "GOTRUE_JWT_ISSUER": f"{gateway}/auth/v1",
        "GOTRUE_RATE_LIMIT_HEADER": GATEWAY_CLIENT_HEADER,
        "GOTRUE_SECURITY_SB_FORWARDED_FOR_ENABLED": "true",
    }
    stack.overrides["server"] = {
        "DATABASE_URL": stack.pooler.url,
        "DUEBOOK_SMTP_URL": stack.provider.url,
        "SUPABASE_URL": gateway,
        "SUPABASE_ISSUER": "",
        "SUPABASE_AUTH_URL": "",
        "SUPABASE_PUBLISHABLE_KEY": PUBLISHABLE_KEY,
        "SUPABASE_SECRET_KEY": SECRET_KEY,
    }


@pytest.fixture(scope="module")
def hosted(postgres, tmp_path_factory):
    with running_real_stack(postgres, tmp_path_factory.mktemp("hosted"), hosted_services) as stack:
        yield stack


@pytest.fixture
def new_visitor(hosted):
    with ExitStack() as visitors:
        yield lambda: visitors.enter_context(Visitor(hosted))


def findings(stack, kind=Fault, **changes):
    variables = stack.environment("server") | {"DUEBOOK_ADMIN_DATABASE_URL": stack.admin_url} | changes
    settings = DoctorSettings(_env_file=None, **{name.lower(): value for name, value in variables.items() if value})
    found = run_async(asyncio.to_thread(list, run_checks(settings)))
    return "\n".join(each.text for each in found if isinstance(each, kind))


def test_newcomers_sign_up_connect_add_and_are_reminded(hosted, browser):
    assistants = {new_address(): Assistant(hosted.url) for _ in range(3)}
    for email, assistant in assistants.items():
        with browser.new_context(timezone_id="UTC") as context:
            page = context.new_page()

            def person(page=page, email=email):
                create_account(page, email, mailbox=hosted.mailbox)
                press(page, "Allow")

            assistant.connect(page, person)
    due = f"{datetime.now(UTC) + timedelta(seconds=70):%Y-%m-%dT%H:%M}"  # one moment for all, so the provider throttles
    for assistant in assistants.values():
        assistant.let_token_lapse()
        assistant.call("add_todo", title="Water the ferns", due=due)

    wait_until(lambda: all(map(hosted.provider.messages_to, assistants)), 240)
    for email in assistants:
        (reminder,) = hosted.provider.messages_to(email)
        assert "Water the ferns" in reminder["Subject"]
    assert hosted.pooler.heartbeats and not hosted.pooler.failed_logins


@pytest.mark.parametrize("method", ["client_secret_basic", "client_secret_post"])
def test_a_confidential_client_connects_though_the_gateway_replaces_basic(hosted, new_visitor, method):
    client = OAuthClient(hosted).register(token_endpoint_auth_method=method)
    assert ok(client.refresh(client.connect(new_visitor().sign_in(new_address()))))["access_token"]


def sign_in_at_once(hosted, new_visitor):
    """The statuses that 45 visitors get, each from an address of their own."""
    links = [(new_visitor(), hosted.sign_in_link(new_address())) for _ in range(45)]
    return {each.status_code for each in race([lambda v=visitor, link=link: v.submit(link) for visitor, link in links])}


def test_45_people_can_sign_in_at_once_only_with_forwarding(hosted, new_visitor):
    assert sign_in_at_once(hosted, new_visitor) == {303}
    with hosted.auth_restarted(**NO_FORWARDING):
        assert sign_in_at_once(hosted, new_visitor) == {303, 429}


@pytest.mark.parametrize(("per_five_minutes", "status"), [("150", 200), ("0.001", 503)])
def test_a_cookies_renewal_waits_for_a_spent_limit_and_never_blames_the_person(
    hosted, new_visitor, per_five_minutes, status
):
    member = new_visitor().sign_in(new_address())
    del member.cookies["duebook-access"]
    with hosted.auth_restarted(GOTRUE_RATE_LIMIT_TOKEN_REFRESH=per_five_minutes):
        same_office = {"Sb-Forwarded-For": member.headers["X-Forwarded-For"]}
        attempt = {"json": {"email": new_address(), "password": PASSWORD}, "headers": same_office}
        wait_until(lambda: hosted.auth.post("/token?grant_type=password", **attempt).status_code == 429)
        page = member.get("/account")
    assert page.status_code == status and "Too many attempts" not in text_of(page)
    assert member.get("/account").status_code == 200


def test_the_doctor_passes_this_set_up(hosted):
    assert findings(hosted) == ""
    for proved in ("accepts SUPABASE_SECRET_KEY", "each visitor's sign-ins apart", "does not expose", "takes mail"):
        assert proved in findings(hosted, Passed)


def test_the_doctor_finds_a_wrong_or_missing_key_and_forwarding_that_is_off(hosted):
    assert "does not accept SUPABASE_SECRET_KEY" in findings(hosted, SUPABASE_SECRET_KEY="sb_secret_old")
    assert findings(hosted, SUPABASE_SECRET_KEY="").startswith("Without a secret key")
    with hosted.auth_restarted(**NO_FORWARDING):
        assert findings(hosted).startswith("Auth ignores the visitor's address")
