import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.auth_api import new_address, ok
from tests.support.oauth_client import OAuthClient, http, oauth_error


def test_a_client_finds_our_endpoints_and_is_never_offered_openid(any_stack):
    (issuer,) = ok(http.get(f"{any_stack.url}/.well-known/oauth-protected-resource/mcp"))["authorization_servers"]
    response = http.get(f"{issuer}/.well-known/oauth-authorization-server")
    metadata = ok(response)
    assert metadata["issuer"] == issuer == any_stack.url
    assert "openid" not in response.text and http.get(f"{issuer}/.well-known/openid-configuration").status_code == 404
    assert metadata["code_challenge_methods_supported"] == ["S256"]
    assert (
        metadata["client_id_metadata_document_supported"]
        and "none" in metadata["token_endpoint_auth_methods_supported"]
    )
    assert metadata["authorization_response_iss_parameter_supported"]


@pytest.mark.parametrize("path", ["/oauth/token", "/oauth/register"])
def test_a_client_in_a_web_page_may_call_and_read_a_refusal(stack, path):
    preflight = http.options(stack.url + path, headers={"Origin": "https://a.example"})
    assert "Authorization" in preflight.headers["access-control-allow-headers"]
    for response in (preflight, http.post(stack.url + path)):
        assert response.headers["access-control-allow-origin"] == "*"


def test_what_is_unknown_is_dropped(any_stack, member):
    grant_types = ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"]
    client = OAuthClient(any_stack).register(grant_types=grant_types, scope="openid mcp", logo_uri="", surprise=[1])
    assert client.registration["grant_types"] == ["authorization_code", "refresh_token"]
    tokens = client.connect(member, scope="openid mcp:tools offline_access")
    assert tokens["scope"] == ok(client.refresh(tokens))["scope"] == "email offline_access"


def test_equal_public_clients_share_one_registration_but_no_connection(any_stack, member, new_visitor, assistant_with):
    name, other = secrets.token_hex(), new_visitor().sign_in(new_address())

    def on_port(port):
        return OAuthClient(any_stack, redirect_uri=f"http://localhost:{port}/callback").register(client_name=name)

    with ThreadPoolExecutor(4) as pool:
        clients = list(pool.map(on_port, range(5000, 5004)))
    assert len({client.id for client in clients}) == 1
    assert [client.redirect_uri for client in clients] == [f"http://localhost:{n}/callback" for n in range(5000, 5004)]
    for client, person in zip(clients, (member, other), strict=False):
        assert assistant_with(client.connect(person)["access_token"]).email == person.email


def test_any_other_difference_makes_another_client(any_stack):
    secret = {"token_endpoint_auth_method": "client_secret_post"}
    changes = [{}, {"client_name": "Other"}, {"redirect_uris": ["http://127.0.0.1:7777/other"]}, secret, secret]
    assert len({OAuthClient(any_stack).register(**change).id for change in changes}) == len(changes)


def test_a_shared_client_that_was_deleted_is_made_again(any_stack, member, auth_sql):
    name = secrets.token_hex()
    first = OAuthClient(any_stack).register(client_name=name)
    tokens = first.connect(member)
    auth_sql("update auth.oauth_clients set deleted_at = now() where id = %s", [first.id])
    assert oauth_error(first.refresh(tokens)) == (401, "invalid_client")
    second = OAuthClient(any_stack).register(client_name=name)
    assert second.id != first.id and second.connect(member)


def test_a_secret_never_expires_and_is_the_default(any_stack):
    registration = OAuthClient(any_stack).register(token_endpoint_auth_method=None).registration
    assert registration["token_endpoint_auth_method"] == "client_secret_basic"
    assert registration["client_secret"] and registration["client_secret_expires_at"] == 0


@pytest.mark.parametrize(
    "uri",
    [
        *("http://a.example/cb", "http://localhost.a.example/", "http://127.0.0.1:80@a.example/", "javascript://a/%0a"),
        *("https://a.example/#x", "https://good.example@a.example/", "https://a.example\\.good.example/", "cb", ""),
        *("https://a.example/cb,https://b.example/", "https://a.example/\0", "https://a.example/" + "x" * 1000),
    ],
    ids=lambda uri: ascii(uri[:40]),
)
def test_an_unsafe_redirect_cannot_be_registered(stack, uri):
    response = OAuthClient(stack).try_to_register(redirect_uris=["https://a.example/", uri])
    assert oauth_error(response) == (400, "invalid_redirect_uri")


@pytest.mark.parametrize(
    "fault",
    [
        {"redirect_uris": None},
        {"redirect_uris": "https://a.example/"},
        {"redirect_uris": [f"https://a.example/{n}" for n in range(11)]},
        {"client_name": 7},
        {"grant_types": ["client_credentials"]},
        {"token_endpoint_auth_method": "private_key_jwt"},
    ],
    ids=lambda fault: next(iter(fault)),
)
def test_unusable_metadata_is_named(stack, fault):
    response = OAuthClient(stack).try_to_register(**fault)
    assert oauth_error(response) == (400, "invalid_client_metadata") and next(iter(fault)) in response.text


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b"[" * 20_000, b" " * 40_000], ids=lambda body: str(len(body)))
def test_a_body_that_is_no_metadata_is_refused(stack, body):
    assert oauth_error(http.post(f"{stack.url}/oauth/register", content=body))[0] == 400


def test_a_name_is_made_one_short_line(any_stack):
    registration = OAuthClient(any_stack).register(client_name="a\0b\n" + "😀" * 1000).registration
    assert registration["client_name"] == "a b " + "😀" * 196
