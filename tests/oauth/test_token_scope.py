"""An assistant's tokens open /mcp and nothing else: not Auth's API, not our pages, not the Data API."""

import psycopg
import pytest

from duebook.local.auth.keys import signing_key
from tests.support import REPOSITORY
from tests.support.auth_api import bearer, claims_of, new_address, ok, refusal, session_of
from tests.support.oauth_client import OAuthClient, oauth_error
from tests.support.real_auth import RealStack
from tests.web.visitor import sign_in_resumes_at

PASSWORD = "chosen by the assistant"
NO_SUCH_ID = "00000000-0000-4000-8000-000000000000"
STRAIGHT_AT_AUTH = {"at Auth": {}, "at Auth, for another resource": {"resource": "https://other.example.com/mcp"}}


def calls_at_auth(any_stack, auth, client):
    """All that a user's token can do there."""
    accomplice = auth.request_path(ok(auth.register()))
    calls = [
        ("GET", accomplice, None),
        ("POST", f"{accomplice}/consent", {"action": "approve"}),
        ("PUT", "/user", {"password": PASSWORD}),
        ("PUT", "/user", {"email": new_address()}),
        ("GET", "/user", None),
        ("GET", "/user/oauth/grants", None),
        ("DELETE", f"/user/oauth/grants?client_id={client.id}", None),
        ("POST", "/logout?scope=global", None),
    ]
    only_in_real_auth = [
        ("GET", "/oauth/userinfo", None),
        ("POST", "/factors", {"factor_type": "totp"}),
        ("POST", f"/factors/{NO_SUCH_ID}/challenge", {}),
        ("GET", "/reauthenticate", None),
        ("GET", "/user/identities/authorize?provider=github", None),
    ]
    return calls + only_in_real_auth if isinstance(any_stack, RealStack) else calls


def assert_opens_no_page(visitor, tokens):
    for cookie in (f"duebook-access={tokens['access_token']}", f"duebook-refresh={tokens['refresh_token']}"):
        for path in ("/account", "/app", "/new-password", "/account/delete", "/account/export?format=json"):
            assert sign_in_resumes_at(visitor.get(path, headers={"Cookie": cookie})), path


@pytest.mark.parametrize("way", ["through Duebook", *STRAIGHT_AT_AUTH])
def test_every_token_is_refused_everywhere_else_before_and_after_disconnect(
    any_stack, auth, client, member, visitor, opens_mcp, way
):
    if way in STRAIGHT_AT_AUTH:
        at_auth = {"redirect_uri": "http://127.0.0.1/callback"}
        code = auth.approved_code(client.registration, member.tokens, **at_auth, **STRAIGHT_AT_AUTH[way])
        first = ok(auth.exchange(client.registration, code, **at_auth))
        second = ok(auth.refresh(client.registration, first))
    else:
        first = client.connect(member, scope="openid profile email offline_access", nonce="n")
        second = ok(client.refresh(first))
    third = ok(auth.refresh(client.registration, second))

    def assert_contained():
        for tokens in (first, second, third):
            assert "id_token" not in tokens
            for method, path, body in calls_at_auth(any_stack, auth, client):
                assert refusal(auth.request(method, path, json=body, headers=bearer(tokens))) == (403, "bad_jwt"), path
            assert auth.get("/user", headers=bearer({"access_token": tokens["refresh_token"]})).status_code == 403
            assert auth.grant("refresh_token", refresh_token=tokens["refresh_token"]).status_code == 400
            assert_opens_no_page(visitor, tokens)
        assert auth.grant("password", email=member.email, password=PASSWORD).status_code == 400
        assert len(ok(auth.get("/user/oauth/grants", headers=bearer(member.tokens)))) <= 1
        assert member.get("/account").status_code == 200

    assert_contained()
    assert opens_mcp(third) == ("another resource" not in way)

    member.submit("/account/disconnect", id=str(session_of(third)))
    assert_contained()
    assert not opens_mcp(third)
    assert oauth_error(client.refresh(third)) == (400, "invalid_grant")
    assert auth.refresh(client.registration, third).status_code == 400
    assert ok(auth.get("/user/oauth/grants", headers=bearer(member.tokens))) == []


@pytest.mark.parametrize("scope", ["openid", "email openid", "openid profile email offline_access"])
def test_auth_issues_no_id_token_even_when_asked_itself(auth, member, scope):
    client = ok(auth.register())
    response = auth.exchange(client, auth.approved_code(client, member.tokens, scope=scope))
    assert response.status_code == 400 and "openid" in response.json()["msg"]


def test_a_session_that_already_has_openid_cannot_refresh(client, member, auth_sql):
    tokens = client.connect(member)
    auth_sql("update auth.sessions set scopes = 'openid email' where id = %s", [session_of(tokens)])
    assert oauth_error(client.refresh(tokens)) == (400, "invalid_grant")


def test_the_data_api_cannot_become_the_tokens_role(any_stack, client, member):
    """Its first step with any token is this statement."""
    with psycopg.connect(any_stack.admin_url) as database, pytest.raises(psycopg.Error, match="does not exist"):
        database.execute("select set_config('role', %s, true)", [claims_of(client.connect(member))["role"]])


def test_the_hook_knows_an_assistant_by_its_session_and_not_by_a_claim(client, member, auth_sql):
    """Verifying a second factor is one way to have Auth mint a token without `client_id`."""
    tokens = client.connect(member)
    as_minted = claims_of(member.tokens) | {"session_id": str(session_of(tokens))}
    event = psycopg.types.json.Jsonb({"claims": as_minted, "authentication_method": "totp"})
    (claims,) = auth_sql("select duebook.access_token_hook(%s) -> 'claims'", [event]).fetchone()
    for name in ("aud", "role", "session_id", "client_id"):
        assert claims[name] == claims_of(tokens)[name] != as_minted.get(name)


def test_pages_refuse_an_assistants_session_in_a_token_that_looks_like_a_browsers(any_stack, client, member, visitor):
    key = any_stack.key if isinstance(any_stack, RealStack) else signing_key(any_stack.data_folder)
    own = {"Cookie": f"duebook-access={key.sign(claims_of(member.tokens))}"}
    assert visitor.get("/account", headers=own).status_code == 200

    token = key.sign(claims_of(member.tokens) | {"session_id": str(session_of(client.connect(member)))})
    assert_opens_no_page(visitor, {"access_token": token, "refresh_token": ""})
    visitor.cookies.set("duebook-access", token)
    assert sign_in_resumes_at(visitor.submit(OAuthClient(any_stack).register().consent_path(), action="approve"))


def test_the_upgrade_ends_the_sessions_that_had_openid_and_no_others(any_stack, client, member, auth_sql, opens_mcp):
    with_openid, without = client.connect(member), client.connect(member)
    auth_sql("update auth.sessions set scopes = 'email openid' where id = %s", [session_of(with_openid)])
    (migration,) = REPOSITORY.glob("migrations/*_end_openid_sessions.sql")
    with psycopg.connect(any_stack.admin_url) as admin:
        admin.execute(migration.read_text())
    assert (opens_mcp(with_openid), opens_mcp(without), member.get("/account").status_code) == (False, True, 200)
