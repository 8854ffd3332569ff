"""From /oauth/authorize to the code."""

import secrets

import pytest
from hypothesis import given
from hypothesis import strategies as st

from duebook.auth.redirects import is_listed
from tests.support.auth_api import new_address, ok, query_of
from tests.support.oauth_client import OAuthClient, http
from tests.web.visitor import sign_in_resumes_at, text_of


def assert_stays_here(response, reason):
    assert response.status_code == 400 and "location" not in response.headers
    assert reason in text_of(response)


def requests_at_auth(auth_sql, client):
    return auth_sql("select from auth.oauth_authorizations where client_id = %s", [client.id]).rowcount


@pytest.mark.parametrize(("action", "key"), [("approve", "code"), ("deny", "error")])
def test_every_answer_names_its_issuer_and_keeps_the_clients_own_query(any_stack, member, action, key):
    client = OAuthClient(any_stack, redirect_uri="https://a.example/cb?tenant=a%2Fb&empty=").register()
    url = client.answer(member, action, state="é &=\0+")
    assert url.startswith("https://a.example/cb?tenant=a%2Fb&empty=&") and key in query_of(url)
    assert (query_of(url)["iss"], query_of(url)["state"]) == (any_stack.url, "é &=\0+")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.example.com/mcp"}, "invalid_target"),
    ],
    ids=str,
)
def test_a_fault_goes_back_to_the_client_but_never_unasked_to_another_site(stack, fault, error):
    back = query_of(http.get(OAuthClient(stack).register().authorize_url(**fault)).headers["location"])
    assert (back["error"], back["state"], back["iss"]) == (error, "s t&ate", stack.url)

    page = http.get(OAuthClient(stack, redirect_uri="https://a.example/cb").register().authorize_url(**fault))
    assert_stays_here(page, "a.example")
    assert f'href="https://a.example/cb?error={error}' in page.text and "&amp;iss=" in page.text


@pytest.mark.parametrize("resource", [None, "{}", "{}/", "{}/mcp/", "{}/MCP"])
def test_our_resource_has_several_spellings(any_stack, client, member, opens_mcp, resource):
    resource = resource and resource.format(any_stack.url)
    assert opens_mcp(ok(client.exchange(client.code(member, resource=resource), resource=resource)))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::1]"])
def test_a_loopback_port_may_change(any_stack, member, host):
    client = OAuthClient(any_stack, redirect_uri=f"http://{host}:1/cb").register()
    client.redirect_uri = f"http://{host}:65000/cb"
    url = client.answer(member)
    assert url.startswith(f"http://{host}:65000/cb?") and client.exchange(query_of(url)["code"]).is_success


@pytest.mark.parametrize(
    "uri",
    [
        *("http://localhost:1/cb", "https://127.0.0.1:1/cb", "http://127.0.0.1:1/cb/", "http://127.0.0.1:1/cb?a=b"),
        *("http://127.0.0.1:1@a.example/cb", "http://127.0.0.1:99999/cb", "https://a.example:8443/cb", None),
    ],
)
def test_nothing_else_of_a_redirect_may(stack, uri):
    client = OAuthClient(stack).register(redirect_uris=["http://127.0.0.1:1/cb", "https://a.example/cb"])
    assert_stays_here(http.get(client.authorize_url(redirect_uri=uri)), "redirect")


@given(st.integers(0, 21), st.integers(0, 3), st.text("01:/@.?#a\\\n", max_size=4))
def test_an_edited_redirect_is_taken_only_if_just_its_port_differs(at, removed, inserted):
    listed = "http://127.0.0.1:81/cb"
    edited = listed[:at] + inserted + listed[at + removed :]
    port = edited.removeprefix("http://127.0.0.1").removesuffix("/cb")
    same_but_for_port = edited == f"http://127.0.0.1{port}/cb" and (
        not port or (port[0] == ":" and port[1:].isdigit() and len(port) <= 6)
    )
    assert is_listed(edited, [listed]) == same_but_for_port


def test_a_redirect_smuggled_into_auths_own_list_is_not_used(real_stack):
    smuggled = "http://a.example/cb"
    registered = ok(real_stack.auth.register(redirect_uris=[f"https://a.example/cb,{smuggled}"]))
    assert_stays_here(http.get(OAuthClient(real_stack, registered["client_id"], smuggled).authorize_url()), "redirect")


@pytest.mark.parametrize("client_id", [None, "nobody", "00000000-0000-4000-8000-000000000000", "\0", "http://a.test/c"])
def test_an_unknown_client_is_sent_nowhere(stack, client_id):
    assert_stays_here(http.get(OAuthClient(stack, client_id).authorize_url()), "not registered")


def test_a_parameter_with_two_values_is_refused(stack):
    url = OAuthClient(stack).register().authorize_url()
    assert_stays_here(http.get(f"{url}&redirect_uri=https://a.example/"), "more than one redirect_uri")


def test_the_consent_address_is_checked_again_for_it_can_be_edited(client, member):
    edited = client.consent_path().replace("127.0.0.1%3A7777", "a.example")
    for response in (member.get(edited), member.submit(edited, action="approve")):
        assert_stays_here(response, "not one that it registered")


def test_a_request_made_straight_at_auth_is_never_approved(auth, member, auth_sql):
    client = ok(auth.register())
    auth.connect(client, member.tokens)  # so Auth would approve at a glance
    url = auth.authorize(client).headers["location"]
    for response in (member.get(url), member.submit(url, action="approve")):
        assert_stays_here(response, "add it again")
    statuses = auth_sql(
        "select status::text from auth.oauth_authorizations where client_id = %s", [client["client_id"]]
    )
    assert statuses.fetchall() == [("pending",)]


def test_auth_hears_of_nothing_before_allow_so_nothing_can_expire(any_stack, visitor, auth_sql, opens_mcp):
    client = OAuthClient(any_stack).register(client_name=secrets.token_hex())
    path = sign_in_resumes_at(visitor.get(client.consent_path()))
    assert visitor.sign_in(new_address()).get(path).status_code == 200
    client.answer(visitor, "deny")
    assert requests_at_auth(auth_sql, client) == 0
    assert opens_mcp(ok(client.exchange(query_of(visitor.submit(path, action="approve").headers["location"])["code"])))


def test_going_back_after_deny_says_that_the_request_has_ended(client, member, opens_mcp):
    path = client.consent_path()
    member.submit(path, action="deny")
    for page in (member.get(path), member.submit(path, action="approve")):
        assert "already answered" in text_of(page) and "connect again" in text_of(page)
    assert "Test client" not in text_of(member.get("/account"))
    assert opens_mcp(client.connect(member))


def test_whoever_is_still_signed_in_is_named_and_can_be_switched_without_stranding_the_client(
    client, member, assistant_with
):
    erin, frank = member.email, new_address()
    client.connect(member)
    page = member.get(path := client.consent_path())
    assert page.status_code == 200 and f"Continue as {erin}?" in text_of(page)

    assert sign_in_resumes_at(member.submit(path, action="switch")) == path
    assert sign_in_resumes_at(member.get("/account"))
    assert f"Continue as {frank}?" in text_of(member.sign_in(frank).get(path))
    back = query_of(member.submit(path, action="approve").headers["location"])
    assert back["state"] == "s t&ate"
    assert assistant_with(ok(client.exchange(back["code"]))["access_token"]).email == frank


def test_a_request_is_allowed_once(client, member):
    path = client.consent_path()
    for _ in range(2):
        assert "Connect Test client to Duebook?" in text_of(member.get(path))
    ok(client.exchange(query_of(member.submit(path, action="approve").headers["location"])["code"]))
    for again in (member.get(path), member.submit(path, action="approve")):
        assert_stays_here(again, "This request has ended")


def test_the_longest_request_survives_signing_in_and_reaches_an_app(any_stack, visitor):
    client = OAuthClient(any_stack, redirect_uri="cursor://app/cb").register()
    state = secrets.token_urlsafe(3000)[: 2500 - len(client.consent_path(state="x")) + 1]
    assert_stays_here(http.get(client.authorize_url(state=state + "x")), "longer than 2500")
    path = client.consent_path(state=state)
    assert sign_in_resumes_at(visitor.get(path)) == path
    assert state in visitor.sign_in(new_address()).submit_and_follow(path, action="approve").text


def test_any_replica_answers_any_step(any_stack, replica, member_at_replica, opens_mcp):
    client = OAuthClient(any_stack).register()
    tokens = client.connect(member_at_replica)
    client.url = replica.url
    assert opens_mcp(ok(client.refresh(tokens)))
