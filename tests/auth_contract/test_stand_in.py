"""What the stand-in must do beyond Supabase Auth, to be safe on a laptop and behind a tunnel."""

import stat
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duebook.domain.errors import Refused
from duebook.local.auth.keys import KEY_FILE, signing_key
from duebook.local.auth.local_accounts import local_caller
from tests.support.auth_api import AuthApi, bearer, claims_of, new_address, ok, refusal
from tests.support.user import User

STRANGERS = "a stranger's password"


@pytest.fixture(scope="module")
def api(stack):
    with AuthApi(stack.settings.issuer) as api:
        yield api


def caller_of(stack, email):
    with psycopg.connect(stack.auth_admin_url) as db:
        return local_caller(db, email)


def test_a_strangers_unconfirmed_password_does_not_open_an_account_made_from_the_command_line(stack, api, email):
    ok(api.post("/signup", json={"email": email, "password": STRANGERS}))
    stack.token(email)
    assert refusal(api.grant("password", email=email, password=STRANGERS)) == (400, "invalid_credentials")


def test_guessing_and_mailing_are_limited_by_address(api, email):
    ok(api.post("/signup", json={"email": email, "password": "my own password"}))
    assert [api.grant("password", email=email, password="guess").status_code for _ in range(31)][-2:] == [400, 429]
    guess = {"type": "signup", "email": email, "token": "00000000"}
    assert [api.post("/verify", json=guess).status_code for _ in range(31)][-2:] == [403, 429]
    assert [api.post("/otp", json={"email": email}).status_code for _ in range(30)][-2:] == [200, 429]


def test_another_sites_page_cannot_sign_up(api, email):
    form = {"email": email, "password": STRANGERS}
    preflight = {"Origin": "https://other.example.com", "Access-Control-Request-Method": "POST"}
    assert "access-control-allow-origin" not in api.options("/signup", headers=preflight).headers
    assert refusal(api.post("/signup", json=form, headers={"Content-Type": "text/plain"})) == (400, "bad_json")
    assert api.post("/signup", json=form, headers={"Host": "other.example.com"}).status_code == 400


def test_a_large_body_is_refused(api):
    assert api.register(client_name="x" * 100_000).status_code == 413


def test_a_token_from_the_command_line_can_be_disconnected(stack, api, email):
    pasted = {"access_token": stack.token(email)}
    assert claims_of(pasted)["aud"] == stack.settings.mcp_url
    browser = bearer(api.use_sign_in_link(stack.sign_in_link(email)))
    (grant,) = ok(api.get("/user/oauth/grants", headers=browser))
    assert refusal(api.authorize({"client_id": grant["client"]["id"]})) == (400, "oauth_client_not_found")
    api.delete("/user/oauth/grants", params={"client_id": grant["client"]["id"]}, headers=browser)
    assert User(api, stack.settings.mcp_url, pasted["access_token"]).post("tools/list").status_code == 401


def test_stdio_processes_share_one_session_that_outlives_signing_out(stack, api, email):
    with ThreadPoolExecutor(4) as pool:
        (caller,) = set(pool.map(lambda _: caller_of(stack, email.upper()), range(4)))
    assert api.post("/logout", headers=bearer(api.use_sign_in_link(stack.sign_in_link(email)))).status_code == 204
    assert caller_of(stack, email) == caller


@pytest.mark.parametrize("text", ["", "me", "me@localhost\n", "\x1b[2J@example.com", "a" * 250 + "@example.com"])
def test_an_account_needs_an_address(stack, text):
    with pytest.raises(Refused, match="not an email address"):
        caller_of(stack, text)


def test_the_key_is_made_once_and_kept_private(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: signing_key(tmp_path).private_jwk["d"], range(4)))) == 1
    assert stat.S_IMODE((tmp_path / KEY_FILE).stat().st_mode) == 0o600


FIELDS = "email password data type token token_hash auth_code code code_verifier refresh_token redirect_to resource"
ODD_TEXT = st.text(max_size=20) | st.sampled_from(["\x00", "a@example.com", "pkce_\x00", "signup", "x" * 43])
ROUTES = [
    *[("POST", path) for path in ("/signup", "/otp", "/recover", "/verify", "/token", "/oauth/clients/register")],
    *[("GET", path) for path in ("/oauth/authorize", "/oauth/authorizations/%00")],
    ("PUT", "/user"),
    ("DELETE", "/user/oauth/grants"),
    ("POST", "/oauth/token"),
]


@pytest.fixture(scope="module")
def known(stack, api):
    return ok(api.register())["client_id"], api.use_sign_in_link(stack.sign_in_link(new_address()))


@settings(max_examples=300)
@given(
    route=st.sampled_from(ROUTES),
    grant=st.sampled_from(["password", "pkce", "refresh_token", "authorization_code"]),
    fields=st.fixed_dictionaries({}, optional=dict.fromkeys([*FIELDS.split(), "client_id", "state"], ODD_TEXT)),
)
def test_odd_input_is_never_a_server_error(api, known, route, grant, fields):
    (method, path), (client_id, browser) = route, known
    fields = {"grant_type": grant, "client_id": client_id} | fields
    body = {"data": fields} if path == "/oauth/token" else {"json": fields}
    assert api.request(method, path, params=fields, headers=bearer(browser), **body).status_code < 500
