"""What only real Supabase Auth can be made to do: go down, rotate its keys, and use a social provider."""

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from duebook.local.auth.keys import signing_key
from tests.support import wait_until
from tests.support.auth_api import bearer, new_address, ok, query_of
from tests.support.oauth_client import OAuthClient
from tests.support.real_auth import running_real_stack
from tests.web.journey import PASSWORD, press
from tests.web.mocks import serving
from tests.web.visitor import Visitor, text_of


@pytest.fixture(scope="module")
def own_stack(postgres, tmp_path_factory):
    """Its server starts with no keys in memory."""
    with running_real_stack(postgres, tmp_path_factory.mktemp("auth-events")) as stack:
        yield stack


def test_with_auth_down_nobody_is_signed_out_and_all_recovers(own_stack):
    assistant = own_stack.new_user()
    with Visitor(own_stack) as visitor:
        tokens = own_stack.auth.use_sign_in_link(own_stack.sign_in_link(new_address()))
        cookie = {"Cookie": f"duebook-refresh={tokens['refresh_token']}"}
        own_stack.stop_auth()
        try:
            call = assistant.post("tools/list")
            assert call.status_code == 503 and "www-authenticate" not in call.headers
            for page in (
                visitor.get("/account", headers=cookie),
                visitor.submit("/sign-in", email=new_address(), password=PASSWORD),
            ):
                assert page.status_code == 503 and "Back in a moment" in text_of(page)
                assert "duebook-refresh" not in page.headers.get("set-cookie", "")
        finally:
            own_stack.start_auth()
        wait_until(lambda: assistant.post("tools/list").status_code == 200)
        assert visitor.get("/account", headers=cookie).status_code == 200


def test_rotating_the_signing_key_needs_no_restart(own_stack, tmp_path):
    auth, client = own_stack.auth, ok(own_stack.auth.register())
    browser = auth.use_sign_in_link(own_stack.sign_in_link(new_address()))
    tokens, earlier = auth.connect(client, browser), own_stack.new_user()
    earlier.call("list_todos")

    keys = [signing_key(tmp_path).private_jwk, own_stack.key.private_jwk | {"key_ops": ["verify"]}]
    with own_stack.auth_restarted(GOTRUE_JWT_KEYS=json.dumps(keys)):
        earlier.call("list_todos")
        earlier.token = ok(auth.refresh(client, tokens))["access_token"]
        earlier.call("list_todos")


def test_revoking_the_old_key_ends_what_was_issued_without_the_hook_and_disconnects_nobody(own_stack, tmp_path):
    auth, client = own_stack.auth, ok(own_stack.auth.register())
    browser = auth.use_sign_in_link(own_stack.sign_in_link(new_address()))
    connected = auth.connect(client, browser)
    with own_stack.auth_restarted(GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_ENABLED="false"):
        loose = auth.connect(client, browser, scope="openid")
    bearers = [bearer({"access_token": loose[kind]}) for kind in ("access_token", "id_token")]
    assert [auth.get("/user", headers=each).status_code for each in bearers] == [200, 200]

    with own_stack.auth_restarted(GOTRUE_JWT_KEYS=json.dumps([signing_key(tmp_path).private_jwk])):
        assert [auth.get("/user", headers=each).status_code for each in bearers] == [403, 403]
        assert auth.refresh(client, loose).status_code == 400
        assert auth.refresh(client, connected).is_success
        assert auth.grant("refresh_token", refresh_token=browser["refresh_token"]).is_success


def test_a_social_provider_signs_in_and_resumes_the_consent(own_stack, page):
    email, agrees = new_address(), iter([False, True])

    def gitlab(request):
        if request.path.startswith("/oauth/authorize"):
            asked = query_of(request.path)
            answer = {"code": "granted"} if next(agrees) else {"error": "access_denied"}
            return 302, "", {"Location": f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"}
        replies = {
            "/oauth/token": {"access_token": "token", "token_type": "bearer"},
            "/api/v4/user": {"id": 1, "email": email, "name": "Ann", "confirmed_at": "2020-01-01T00:00:00Z"},
            "/api/v4/user/emails": [],
        }
        return 200, replies[request.path], {}

    with serving(gitlab) as url:
        callback = f"{own_stack.settings.issuer}/callback"
        provider = {"ENABLED": "true", "CLIENT_ID": "id", "SECRET": "secret", "URL": url, "REDIRECT_URI": callback}
        with own_stack.auth_restarted(**{f"GOTRUE_EXTERNAL_GITLAB_{name}": value for name, value in provider.items()}):
            page.goto(OAuthClient(own_stack).register(client_name="Claude").authorize_url())
            press(page, "Continue with GitLab")
            expect(page.get_by_role("alert")).to_contain_text("cancelled")
            press(page, "Continue with GitLab")
            expect(page.get_by_role("heading")).to_have_text("Connect Claude to Duebook?")
            expect(page.get_by_text(email)).to_be_visible()


def test_auths_own_limit_on_emails_gives_nothing_away(own_stack):
    known = own_stack.new_user().email
    with own_stack.auth_restarted(GOTRUE_SMTP_MAX_FREQUENCY="60s"), Visitor(own_stack) as visitor:
        for email in (known, known, new_address()):
            assert "Check your email" in text_of(visitor.submit_and_follow("/forgot-password", email=email))


def test_a_closed_server_offers_no_sign_up_and_gives_nothing_away(own_stack):
    with own_stack.auth_restarted(GOTRUE_DISABLE_SIGNUP="true"), Visitor(own_stack) as visitor:
        assert "Create an account" not in text_of(visitor.get("/sign-in"))
        assert "Check your email" in text_of(visitor.submit_and_follow("/sign-in/link", email=new_address()))
        assert "not offered" in text_of(visitor.submit("/sign-in/provider", provider="github"))
