"""/oauth/token."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.oauth.conftest import running_replica
from tests.support.auth_api import VERIFIER, claims_of, new_address, ok, session_of
from tests.support.oauth_client import OAuthClient, http, oauth_error
from tests.web.mocks import serving
from tests.web.visitor import Visitor

DEAD = (400, "invalid_grant")


def test_the_tokens_are_auths_own(any_stack, client, member):
    response = client.exchange(client.code(member))
    assert ok(response).keys() == {"access_token", "token_type", "expires_in", "refresh_token", "scope"}
    assert response.headers["cache-control"] == "no-store"
    assert claims_of(ok(response))["iss"] == any_stack.settings.issuer


def test_a_code_needs_its_client_verifier_redirect_and_resource_and_works_once(any_stack, auth, client, member):
    code = client.code(member)
    assert oauth_error(client.exchange(code, code_verifier="w" * 64)) == DEAD
    assert oauth_error(client.exchange(code, code_verifier=None)) == (400, "invalid_request")
    assert oauth_error(client.exchange(code, resource="https://other.example.com")) == (400, "invalid_target")
    assert oauth_error(OAuthClient(any_stack).register(client_name="Other").exchange(code)) == DEAD
    for also_registered in ("http://127.0.0.1:7778/callback", "http://127.0.0.1/callback"):
        assert oauth_error(client.exchange(code, redirect_uri=also_registered)) == DEAD
        assert auth.exchange(client.registration, code, redirect_uri=also_registered).status_code == 400
    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: client.exchange(code).status_code, range(4))) == [200, 400, 400, 400]


def test_two_codes_of_one_client_each_keep_their_own_redirect(client, member, opens_mcp):
    codes = {uri: client.code(member, redirect_uri=uri) for uri in (f"http://127.0.0.1:{n}/callback" for n in (1, 2))}
    for uri, code in codes.items():
        (other,) = codes.keys() - {uri}
        assert oauth_error(client.exchange(code, redirect_uri=other)) == DEAD
        assert opens_mcp(ok(client.exchange(code, redirect_uri=uri)))


def test_an_expired_code_is_dead(client, member, auth_sql):
    code = client.code(member)
    age = "update auth.oauth_authorizations set created_at = 'epoch', expires_at = now() where user_id = %s"
    auth_sql(age, [claims_of(member.tokens)["sub"]])
    assert oauth_error(client.exchange(code)) == DEAD


@pytest.mark.parametrize("registered", ["client_secret_basic", "client_secret_post"])
@pytest.mark.parametrize("used", ["client_secret_basic", "client_secret_post"])
def test_a_secret_may_come_either_way_but_must_be_right(any_stack, member, registered, used):
    client = OAuthClient(any_stack).register(token_endpoint_auth_method=registered)
    right, code = client.registration | {"token_endpoint_auth_method": used}, client.code(member)
    for wrong in ("wrong", ""):
        client.registration = right | {"client_secret": wrong}
        assert oauth_error(client.exchange(code)) == (401, "invalid_client")
    client.registration = right
    assert client.refresh(ok(client.exchange(code))).is_success


@pytest.mark.parametrize(
    "ending",
    [
        "delete from auth.sessions where id = %(session)s",
        "update auth.sessions set not_after = now() - interval '1 second' where id = %(session)s",
        "update auth.users set banned_until = now() + interval '1 day' where id = %(sub)s",
        "update auth.refresh_tokens set revoked = true, updated_at = 'epoch' where session_id = %(session)s",
        "delete from auth.users where id = %(sub)s",
    ],
    ids=["revoked", "past its time", "banned", "replayed", "deleted"],
)
def test_a_dead_refresh_is_invalid_grant_however_it_died(client, member, auth_sql, ending):
    tokens = client.connect(member)
    auth_sql(ending, claims_of(tokens) | {"session": session_of(tokens)})
    assert oauth_error(client.refresh(tokens)) == DEAD


def test_so_is_one_that_was_never_this_clients(any_stack, client, member):
    others = OAuthClient(any_stack).register(client_name="Other").connect(member)["refresh_token"]
    for token in (others, member.cookies["duebook-refresh"], "x", "é" * 3000):
        assert oauth_error(client.refresh({"refresh_token": token})) == DEAD


def test_so_is_one_whose_token_would_not_open_mcp(auth, any_stack, member):
    registered = ok(auth.register())
    tokens = auth.connect(registered, member.tokens, resource="https://old-address.example/mcp")
    assert oauth_error(OAuthClient(any_stack, registered["client_id"]).refresh(tokens)) == DEAD


def test_a_client_that_registered_at_auth_refreshes_here_too(auth, any_stack, member, opens_mcp):
    registered = ok(auth.register())
    client = OAuthClient(any_stack, registered["client_id"])
    assert opens_mcp(ok(client.refresh(auth.connect(registered, member.tokens))))
    assert opens_mcp(client.connect(member))


@pytest.mark.parametrize(
    ("body", "authorization", "error"),
    [
        (b"", "", "invalid_request"),
        (b"\xff", "", "invalid_request"),
        (b'{"grant_type": "refresh_token"}', "", "invalid_request"),
        (b"grant_type=password", "", "unsupported_grant_type"),
        (b"grant_type=refresh_token&refresh_token=a", "", "invalid_client"),
        (b"grant_type=refresh_token&refresh_token=%00", "", "invalid_request"),
        (b"grant_type=refresh_token&refresh_token=a&refresh_token=b", "", "invalid_request"),
        (b"grant_type=refresh_token&client_id=a", "Basic Yjpj", "invalid_request"),
        (b"grant_type=refresh_token", "Basic /w==", "invalid_request"),
        (b"a=b&" * 100, "", "invalid_request"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_malformed_request_is_refused_in_oauths_terms(stack, body, authorization, error):
    response = http.post(f"{stack.url}/oauth/token", content=body, headers={"Authorization": authorization})
    assert oauth_error(response)[1] == error


def test_trouble_at_auth_never_looks_like_a_dead_grant(stack):
    client, troubles = OAuthClient(stack).register(), {409: 409, 429: 429, 500: 500, 503: 503, 401: 503, 404: 503}
    answers = ((status, {"msg": "trouble"}, {"Retry-After": "7"}) for status in troubles for _ in range(2))
    with serving(lambda _: next(answers)) as url, running_replica(stack, supabase_auth_url=url) as replica:
        client.url = replica.url
        for status, passed_on in troubles.items():
            for response in (client.refresh({"refresh_token": "a"}), client.try_to_register(client_name=VERIFIER)):
                assert oauth_error(response) == (passed_on, "temporarily_unavailable")
                assert response.headers["retry-after"] == ("7" if status == passed_on else "5")


def test_without_the_hook_no_full_user_token_is_handed_out(real_stack):
    client = OAuthClient(real_stack).register()
    with Visitor(real_stack) as visitor:
        tokens, code = client.connect(visitor.sign_in(new_address())), client.code(visitor)
    with real_stack.auth_restarted(GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_ENABLED="false"):
        assert oauth_error(client.exchange(code)) == (500, "server_error")
        assert oauth_error(client.refresh(tokens)) == DEAD
