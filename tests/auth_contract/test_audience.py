"""The access token hook, and what /mcp makes of the tokens that pass through it."""

import psycopg
import pytest

from tests.support.auth_api import bearer, claims_of, new_address, ok, session_of
from tests.support.user import User

FOREIGN = "https://other.example.com/mcp"


@pytest.fixture
def opens_mcp(any_stack, auth):
    def opens(tokens):
        status = User(auth, any_stack.settings.mcp_url, tokens["access_token"]).post("tools/list").status_code
        assert status in (200, 401)
        return status == 200

    return opens


@pytest.fixture
def has_our_audience(any_stack, opens_mcp):
    def has(tokens):
        audience = claims_of(tokens)["aud"]
        ours = audience == any_stack.settings.mcp_url
        assert ours or audience in ("nobody", "authenticated", ["authenticated"])
        assert opens_mcp(tokens) == ours
        return ours

    return has


@pytest.mark.parametrize("resource", ["{}/mcp", "{}/mcp/", "{}", "{}/", ""])
def test_a_token_asked_for_us_is_ours_and_stays_so(any_stack, auth, client, signed_in, has_our_audience, resource):
    tokens = auth.connect(client, signed_in, resource=resource.format(any_stack.url))
    assert has_our_audience(tokens)
    assert has_our_audience(ok(auth.refresh(client, tokens)))


@pytest.mark.parametrize("resource", [FOREIGN, "{}/mcp2", "{}/other/mcp", "{}0/mcp"])
def test_a_token_asked_for_another_is_never_ours(any_stack, auth, client, signed_in, has_our_audience, resource):
    tokens = auth.connect(client, signed_in, resource=resource.format(any_stack.url))
    assert not has_our_audience(tokens)
    auth.approved_code(client, signed_in, resource=any_stack.settings.mcp_url)
    assert not has_our_audience(ok(auth.refresh(client, tokens)))


def test_a_foreign_code_gains_nothing_from_an_outstanding_one_of_ours(auth, client, signed_in, has_our_audience):
    ours, foreign = auth.approved_code(client, signed_in), auth.approved_code(client, signed_in, resource=FOREIGN)
    assert not has_our_audience(ok(auth.exchange(client, foreign)))
    assert has_our_audience(ok(auth.exchange(client, ours)))


def test_an_outstanding_foreign_code_blocks_ours_until_it_expires(auth, client, signed_in, has_our_audience, auth_sql):
    earlier = auth.connect(client, signed_in)
    foreign = auth.approved_code(client, signed_in, resource=FOREIGN)
    assert not has_our_audience(auth.connect(client, signed_in))
    assert has_our_audience(ok(auth.refresh(client, earlier)))
    auth_sql(
        """
        update auth.oauth_authorizations
        set created_at = now() - interval '1 hour', expires_at = now() - interval '2 minutes'
        where authorization_code = %s
        """,
        [foreign],
    )
    assert has_our_audience(auth.connect(client, signed_in))
    assert auth.exchange(client, foreign).json()["error"] == "invalid_grant"


def test_nobody_elses_foreign_request_blocks_ours(any_stack, auth, client, signed_in, has_our_audience):
    auth.approved_code(client, auth.use_sign_in_link(any_stack.sign_in_link(new_address())), resource=FOREIGN)
    auth.approved_code(ok(auth.register()), signed_in, resource=FOREIGN)
    auth.get(auth.request_path(client, resource=FOREIGN), headers=bearer(signed_in))
    assert has_our_audience(auth.connect(client, signed_in))


def test_a_browsers_token_is_never_ours(auth, client, signed_in, has_our_audience):
    auth.approved_code(client, signed_in)
    assert not has_our_audience(signed_in)
    assert not has_our_audience(ok(auth.grant("refresh_token", refresh_token=signed_in["refresh_token"])))


def test_disconnecting_ends_access_and_forgets_the_decision(any_stack, auth, client, signed_in, opens_mcp):
    tokens = auth.connect(client, signed_in)
    decision = ("select from duebook.session_audiences where session_id = %s", [session_of(tokens)])
    with psycopg.connect(any_stack.admin_url, autocommit=True) as admin:
        assert (opens_mcp(tokens), admin.execute(*decision).rowcount) == (True, 1)
        auth.delete("/user/oauth/grants", params={"client_id": client["client_id"]}, headers=bearer(signed_in))
        assert (opens_mcp(tokens), admin.execute(*decision).rowcount) == (False, 0)


@pytest.mark.parametrize(
    "ending",
    [
        "delete from auth.users where id = %(sub)s",
        "update auth.users set deleted_at = now() where id = %(sub)s",
        "update auth.users set banned_until = now() + interval '1 day' where id = %(sub)s",
        "update auth.sessions set not_after = now() where id = %(session_id)s",
        "update auth.oauth_clients set deleted_at = now() where id = %(client_id)s",
    ],
)
def test_what_an_administrator_ends_is_over_on_the_next_call(auth, client, signed_in, opens_mcp, auth_sql, ending):
    tokens = auth.connect(client, signed_in)
    assert opens_mcp(tokens)
    auth_sql(ending, claims_of(tokens) | {"session_id": session_of(tokens)})
    assert not opens_mcp(tokens)
