"""Replays of how well-known clients connect, from their documentation and source. No real client runs here."""

import re
import secrets
from dataclasses import dataclass

import pytest
from mcp.client.auth import PKCEParameters

from tests.support.auth_api import ok, query_of
from tests.support.oauth_client import OAuthClient, http, oauth_error

DEVICE_CODE = "urn:ietf:params:oauth:grant-type:device_code"


@dataclass
class ClientProfile:
    name: str
    registers: list[str]
    returns_to: tuple[str, str]  # at the first connection, and at the second
    scope: str | None
    auth_method: str = "none"
    grant_types: tuple[str, ...] = ("authorization_code", "refresh_token")


CHATGPT = "https://chatgpt.com/connector_platform_oauth_redirect"
CLAUDE = "https://claude.ai/api/mcp/auth_callback"
CURSOR = [
    "http://localhost:8787/callback",
    "https://www.cursor.com/agents/mcp/oauth/callback",
    "cursor://anysphere.cursor-mcp/oauth/callback",
]
VS_CODE = ["https://insiders.vscode.dev/redirect", "https://vscode.dev/redirect", "http://127.0.0.1/"]
CLIENTS = [
    ClientProfile("ChatGPT", [CHATGPT], (CHATGPT, CHATGPT), "openid email offline_access"),
    ClientProfile("claude.ai", [CLAUDE], (CLAUDE, CLAUDE), "email offline_access", "client_secret_post"),
    ClientProfile(
        "Claude Code",
        ["http://localhost:51234/callback"],
        ("http://localhost:51234/callback", "http://localhost:60001/callback"),
        "email",
    ),
    ClientProfile("Cursor", CURSOR, (CURSOR[0], CURSOR[2]), None),
    ClientProfile(
        "VS Code",
        [*VS_CODE, "http://127.0.0.1:33418/"],
        ("http://127.0.0.1:33418/", "http://127.0.0.1:49152/"),
        "email",
        grant_types=("authorization_code", "refresh_token", DEVICE_CODE),
    ),
    ClientProfile(
        "Codex",
        ["http://127.0.0.1:40123/callback"],
        ("http://127.0.0.1:40123/callback", "http://127.0.0.1:40999/callback"),
        "openid profile email offline_access",
    ),
]


def discover(mcp_url):
    challenge = http.post(mcp_url, json={})
    assert challenge.status_code == 401
    resource = ok(http.get(re.search(r'resource_metadata="(.+?)"', challenge.headers["www-authenticate"])[1]))
    return ok(http.get(f"{resource['authorization_servers'][0]}/.well-known/oauth-authorization-server"))


def authorize(client, profile, person, issuer):
    pkce, state = PKCEParameters.generate(), secrets.token_urlsafe()
    path = client.consent_path(scope=profile.scope, state=state, code_challenge=pkce.code_challenge)
    assert f"Connect <bdi>{profile.name}</bdi>" in person.get(path).text
    url = person.submit(path, action="approve").headers["location"]
    if client.redirect_uri.startswith("cursor:"):
        url = re.search(r'href="(cursor:.+?)"', person.get(url).text)[1].replace("&amp;", "&")
    back = query_of(url)
    assert url.startswith(f"{client.redirect_uri}?") and (back["state"], back["iss"]) == (state, issuer)
    return ok(client.exchange(back["code"], code_verifier=pkce.code_verifier, resource=client.resource))


@pytest.mark.parametrize("way", ["registration", "document"])
@pytest.mark.parametrize("profile", CLIENTS, ids=lambda profile: profile.name)
def test_it_connects_refreshes_twice_and_recovers_from_a_dead_refresh(
    any_stack, replica, member_at_replica, publish, assistant_with, auth_sql, profile, way
):
    server = discover(any_stack.settings.mcp_url)
    for name, path in {"registration": "register", "authorization": "authorize", "token": "token"}.items():
        assert server[f"{name}_endpoint"] == f"{any_stack.url}/oauth/{path}"  # where OAuthClient calls
    metadata = {"client_name": profile.name, "redirect_uris": profile.registers, "grant_types": profile.grant_types}
    if way == "document":
        client = OAuthClient(replica, publish(**metadata).client_id)
    else:
        client = OAuthClient(replica).register(**metadata, token_endpoint_auth_method=profile.auth_method)

    client.redirect_uri = profile.returns_to[0]
    first = authorize(client, profile, member_at_replica, server["issuer"])
    assistant = assistant_with(first["access_token"])
    assistant.call("add_todo", title="Kept")
    second, from_a_parallel_process = (ok(client.refresh(first, resource=client.resource)) for _ in range(2))
    assert second["refresh_token"] == from_a_parallel_process["refresh_token"]
    third = ok(client.refresh(second, scope=profile.scope))
    assert assistant_with(third["access_token"]).call("list_todos").tasks

    # A process that lay idle wakes with the first refresh token, which ends them all.
    age = "update auth.refresh_tokens set updated_at = now() - interval '1 minute' where session_id = %s"
    for dead in (first, third):
        auth_sql(age, [assistant.session_id])
        assert oauth_error(client.refresh(dead)) == (400, "invalid_grant")

    client.redirect_uri = profile.returns_to[1]
    again = authorize(client, profile, member_at_replica, server["issuer"])
    assert [todo["title"] for todo in assistant_with(again["access_token"]).call("list_todos").tasks] == ["Kept"]
