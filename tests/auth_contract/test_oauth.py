from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import jwt
import pytest

from tests.support.auth_api import REDIRECT_URI, bearer, claims_of, new_address, ok, query_of, refusal, session_of


def published_key(auth, token):
    return jwt.PyJWKSet.from_dict(ok(auth.get("/.well-known/jwks.json")))[jwt.get_unverified_header(token)["kid"]]


def test_metadata_is_where_the_doctor_looks(any_stack, auth):
    issuer = any_stack.settings.issuer
    parts = urlsplit(issuer)
    metadata = ok(auth.get(f"http://{parts.netloc}/.well-known/oauth-authorization-server{parts.path}"))
    assert metadata["issuer"] == issuer
    assert metadata["registration_endpoint"] == f"{issuer}/oauth/clients/register"


def test_only_the_public_half_of_the_key_is_published(auth):
    (key,) = ok(auth.get("/.well-known/jwks.json"))["keys"]
    assert (key["alg"], "d" in key) == ("ES256", False)


@pytest.mark.parametrize("method", ["none", "client_secret_post", "client_secret_basic", None])
def test_each_kind_of_client_gets_and_refreshes_tokens(any_stack, auth, signed_in, method):
    client = ok(auth.register(token_endpoint_auth_method=method, scope="anything"))
    assert client["token_endpoint_auth_method"] == (method or "client_secret_basic")
    assert ("client_secret" in client) == (method != "none")
    first = auth.connect(client, signed_in)
    second = ok(auth.refresh(client, first))
    token, settings = second["access_token"], any_stack.settings
    claims = jwt.decode(token, published_key(auth, token), audience=settings.mcp_url, issuer=settings.issuer)
    assert (claims["sub"], claims["client_id"]) == (signed_in["user"]["id"], client["client_id"])
    assert (claims["session_id"], claims["scope"]) == (claims_of(first)["session_id"], "email")
    assert second["refresh_token"] != first["refresh_token"]


@pytest.mark.parametrize("uri", ["http://example.com/back", "javascript://host/x", "https://example.com/#x", "back"])
def test_unsafe_redirects_cannot_be_registered(auth, uri):
    assert refusal(auth.register(redirect_uris=[uri])) == (400, "validation_failed")


@pytest.mark.parametrize(
    "uri", ["cursor://anysphere.cursor-mcp/oauth/callback", "http://127.0.0.1:33418", "http://127.0.0.1:33418/"]
)
def test_the_redirects_that_editors_register_work(auth, signed_in, uri):
    client = ok(auth.register(redirect_uris=[uri]))
    code = auth.approved_code(client, signed_in, redirect_uri=uri)
    assert auth.exchange(client, code, redirect_uri=uri).is_success


def test_a_bad_client_or_redirect_is_refused_without_redirecting(auth, client):
    assert refusal(auth.authorize({"client_id": "nobody"})) == (400, "oauth_client_not_found")
    assert refusal(auth.authorize(client, redirect_uri="http://127.0.0.1:7778/callback")) == (400, "validation_failed")


@pytest.mark.parametrize("fault", [{"code_challenge": ""}, {"scope": "todos"}, {"response_type": "token"}])
def test_other_faults_go_back_to_the_client(auth, client, fault):
    location = auth.authorize(client, state="s", **fault).headers["location"]
    assert location.startswith(REDIRECT_URI)
    assert query_of(location).keys() == {"error", "error_description", "state"}


def test_consent_is_asked_on_our_page_once(any_stack, auth, client, signed_in, email):
    assert auth.authorize(client).headers["location"].startswith(f"{any_stack.url}/oauth/consent?authorization_id=")
    path, headers = auth.request_path(client, state="a b"), bearer(signed_in)
    unseen = auth.post(f"{path}/consent", json={"action": "approve"}, headers=headers)
    assert refusal(unseen) == (404, "oauth_authorization_not_found")
    assert ok(auth.get(path, headers=headers)) == {
        "authorization_id": path.rpartition("/")[2],
        "redirect_uri": REDIRECT_URI,
        "client": {"id": client["client_id"], "name": "Test client"},
        "user": {"id": signed_in["user"]["id"], "email": email},
        "scope": "email",
    }
    approved = ok(auth.post(f"{path}/consent", json={"action": "approve"}, headers=headers))
    assert query_of(approved["redirect_url"])["state"] == "a b"

    again = auth.request_path(client)
    assert ok(auth.get(again, headers=headers)).keys() == {"redirect_url"}
    assert refusal(auth.get(again, headers=headers)) == (400, "validation_failed")
    assert "client" in ok(auth.get(auth.request_path(client, scope="email profile"), headers=headers))


def test_denial_reaches_the_client_and_grants_nothing(auth, client, signed_in):
    path, headers = auth.request_path(client, state="s"), bearer(signed_in)
    auth.get(path, headers=headers)
    back = query_of(ok(auth.post(f"{path}/consent", json={"action": "deny"}, headers=headers))["redirect_url"])
    assert (back["error"], back["state"], "code" in back) == ("access_denied", "s", False)
    assert ok(auth.get("/user/oauth/grants", headers=headers)) == []


def test_a_request_belongs_to_whoever_saw_it_first(any_stack, auth, client, signed_in):
    other = auth.use_sign_in_link(any_stack.sign_in_link(new_address()))
    path = auth.request_path(client)
    auth.get(path, headers=bearer(signed_in))
    assert refusal(auth.get(path, headers=bearer(other))) == (404, "oauth_authorization_not_found")


def test_a_code_needs_its_client_and_verifier_and_works_once(auth, client, signed_in):
    code = auth.approved_code(client, signed_in)
    assert auth.exchange(client, code, code_verifier="w" * 64).json()["error"] == "invalid_grant"
    assert auth.exchange(ok(auth.register()), code).json()["error"] == "invalid_grant"
    with ThreadPoolExecutor(4) as pool:
        statuses = sorted(pool.map(lambda _: auth.exchange(client, code).status_code, range(4)))
    assert statuses == [200, 400, 400, 400]


def test_a_wrong_secret_is_refused(auth, signed_in):
    client = ok(auth.register(token_endpoint_auth_method="client_secret_post"))
    code = auth.approved_code(client, signed_in)
    assert refusal(auth.exchange(client | {"client_secret": "wrong"}, code)) == (400, "invalid_credentials")


def test_refreshing_several_times_at_once_signs_nobody_out(auth, client, signed_in):
    tokens = auth.connect(client, signed_in)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: ok(auth.refresh(client, tokens)), range(4)))
    assert all(auth.refresh(client, answer).is_success for answer in answers)


def test_an_old_refresh_token_ends_refreshing(auth, client, signed_in, auth_sql):
    first = auth.connect(client, signed_in)
    third = ok(auth.refresh(client, ok(auth.refresh(client, first))))
    age = "update auth.refresh_tokens set updated_at = now() - interval '11 seconds' where session_id = %s"
    auth_sql(age, [session_of(first)])
    assert refusal(auth.refresh(client, first)) == (400, "refresh_token_already_used")
    auth_sql(age, [session_of(first)])
    assert refusal(auth.refresh(client, third)) == (400, "refresh_token_already_used")


def test_a_refresh_token_serves_only_its_own_client(auth, client, signed_in):
    tokens = auth.connect(client, signed_in)
    assert auth.refresh(ok(auth.register()), tokens).json()["error"] == "invalid_client"
    assert auth.grant("refresh_token", refresh_token=tokens["refresh_token"]).json()["error"] == "invalid_client"


def test_revoking_a_grant_ends_that_clients_sessions_only(auth, client, signed_in):
    other = ok(auth.register(client_name=None))
    tokens, others_tokens = auth.connect(client, signed_in), auth.connect(other, signed_in)
    revoke = {"params": {"client_id": client["client_id"]}, "headers": bearer(signed_in)}
    assert auth.delete("/user/oauth/grants", **revoke).status_code == 204
    assert refusal(auth.delete("/user/oauth/grants", **revoke)) == (404, "oauth_consent_not_found")
    (grant,) = ok(auth.get("/user/oauth/grants", headers=bearer(signed_in)))
    assert (grant["client"], grant["scopes"]) == ({"id": other["client_id"]}, ["email"])
    assert refusal(auth.refresh(client, tokens)) == (400, "refresh_token_not_found")
    assert auth.refresh(other, others_tokens).is_success
    assert "client" in ok(auth.get(auth.request_path(client), headers=bearer(signed_in)))
