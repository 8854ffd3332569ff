"""Which bearer tokens open /mcp, and how soon they stop."""

import time

import jwt
import psycopg
import pytest

from duebook.local.auth.keys import signing_key
from duebook.local.postgres import AUTH_ROLE
from tests.support.auth_api import claims_of, new_address, ok, session_of
from tests.support.real_auth import RealStack
from tests.web.visitor import sign_in_resumes_at

ADD = {"name": "add_todo", "arguments": {"title": "Should not be stored"}}


@pytest.fixture
def challenged(any_stack, auth):
    """Asserts that a token gets HTTP 401 with the challenge that lets a client recover, whatever it asks."""
    metadata = f'resource_metadata="{any_stack.url}/.well-known/oauth-protected-resource/mcp"'

    def check(token):
        headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        for method, params in [("tools/call", ADD), ("tools/list", {})]:
            body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            response = auth.post(any_stack.settings.mcp_url, json=body, headers=headers)
            assert response.status_code == 401, response.text
            challenge = response.headers["www-authenticate"]
            assert challenge.startswith("Bearer ") and metadata in challenge
            assert ('error="invalid_token"' in challenge) == bool(token)

    return check


@pytest.fixture
def connection(any_stack, auth, member, assistant_with):
    """A client's registration and tokens, which have worked once, so the server remembers them."""
    client = ok(auth.register())
    tokens = auth.connect(client, member.tokens, resource=any_stack.settings.mcp_url)
    assistant_with(tokens["access_token"]).call("list_todos")
    return client, tokens


def test_no_token_and_bad_tokens_are_challenged(any_stack, connection, member, challenged, assistant_with, tmp_path):
    claims = claims_of(connection[1])
    key = any_stack.key if isinstance(any_stack, RealStack) else signing_key(any_stack.data_folder)
    key_id = {"kid": key.public_jwk["kid"]}
    assistant_with(key.sign(claims)).call("list_todos")  # so it is each change below that spoils the token

    challenged(None)
    challenged("not-a-token")
    challenged(key.sign(claims | {"exp": int(time.time()) - 1}))
    challenged(key.sign(claims | {"iss": "https://another.example/auth/v1"}))
    challenged(key.sign(claims | {"aud": ["authenticated", "https://another.example/mcp"]}))
    challenged(jwt.encode(claims, None, "none", key_id))
    challenged(jwt.encode(claims, key.public_jwk["x"], "HS256", key_id))
    challenged(jwt.encode(claims, jwt.PyJWK(signing_key(tmp_path).private_jwk).key, "ES256", key_id))
    challenged(member.tokens["access_token"])
    challenged(key.sign(claims | {"sub": assistant_with(any_stack.token(new_address())).id}))


def test_a_token_asked_for_another_resource_is_refused_even_after_a_refresh(auth, member, challenged):
    client = ok(auth.register())
    tokens = auth.connect(client, member.tokens, resource="https://another.example/mcp")
    challenged(tokens["access_token"])
    challenged(ok(auth.refresh(client, tokens))["access_token"])


@pytest.mark.parametrize(
    "ending",
    [
        "update auth.users set banned_until = now() + interval '1 day' where id = %(sub)s",
        "update auth.users set deleted_at = now() where id = %(sub)s",
        "update auth.oauth_clients set deleted_at = now() where id = %(client_id)s",
        "update auth.sessions set not_after = now() - interval '1 second' where id = %(session_id)s",
        "delete from auth.sessions where id = %(session_id)s",
    ],
    ids=["banned user", "deleted user", "deleted client", "session past its time", "revoked session"],
)
def test_the_very_next_call_is_challenged_and_writes_nothing(any_stack, postgres, connection, challenged, ending):
    _, tokens = connection
    with psycopg.connect(postgres.as_role(any_stack.admin_url, AUTH_ROLE)) as database:
        database.execute(ending, claims_of(tokens) | {"session_id": session_of(tokens)})
    challenged(tokens["access_token"])
    with psycopg.connect(any_stack.admin_url) as database:
        stored = database.execute("select from duebook.todos where title = %s", [ADD["arguments"]["title"]])
        assert stored.rowcount == 0


def test_disconnecting_ends_that_assistant_and_no_other(
    any_stack, auth, member, connection, challenged, assistant_with
):
    client, tokens = connection
    other = assistant_with(any_stack.token(member.email))
    assert str(session_of(tokens)) in member.get("/account").text

    member.submit("/account/disconnect", id=str(session_of(tokens)))
    challenged(tokens["access_token"])
    assert not auth.refresh(client, tokens).is_success
    assert str(session_of(tokens)) not in member.get("/account").text
    other.call("list_todos")


def test_deleting_the_account_ends_every_assistant_and_browser(member, connection, new_visitor, challenged):
    laptop = new_visitor().sign_in(member.email)
    assert member.submit("/account/delete", confirmation="delete").status_code == 303
    challenged(connection[1]["access_token"])
    assert sign_in_resumes_at(laptop.get("/account")) == "/account"


def test_signing_out_ends_this_browser_only(member, connection, new_visitor, assistant_with):
    laptop, copy_of_cookies = new_visitor().sign_in(member.email), new_visitor()
    copy_of_cookies.cookies.update(member.cookies)
    member.submit("/account/sign-out")
    for signed_out in (member, copy_of_cookies):
        assert sign_in_resumes_at(signed_out.get("/account")) == "/account"
    assert laptop.get("/account").status_code == 200
    assistant_with(connection[1]["access_token"]).call("list_todos")


def test_an_assistants_tokens_open_no_page(visitor, connection):
    _, tokens = connection
    cookies = f"duebook-access={tokens['access_token']}; duebook-refresh={tokens['refresh_token']}"
    for headers in ({"Cookie": cookies}, {"Authorization": f"Bearer {tokens['access_token']}"}):
        for path in ("/account", "/app", "/account/export?format=json"):
            assert sign_in_resumes_at(visitor.get(path, headers=headers)) == path
