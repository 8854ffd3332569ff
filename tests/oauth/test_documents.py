"""Clients whose ID is the URL of their metadata. Every site here is on loopback."""

import asyncio

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client
from mcp.client.oauth import BrowserAuth

from duebook.auth.client_documents import KNOWN_CLIENTS
from duebook.network.guarded_client import is_public
from tests.oauth.conftest import running_replica
from tests.support import run_async
from tests.support.auth_api import REDIRECT_URI, new_address, ok, query_of
from tests.support.https import loopback_client
from tests.support.oauth_client import OAuthClient, oauth_error
from tests.web.visitor import Visitor, sign_in_resumes_at, text_of


@pytest.fixture
def site(publish):
    return publish(client_name="By document", redirect_uris=["http://127.0.0.1/callback"])


@pytest.fixture
def person(stack):
    with Visitor(stack) as visitor:
        yield visitor.sign_in(new_address())


def test_it_is_fetched_after_sign_in_and_registered_once_after_allow(
    site, replica, member_at_replica, auth_sql, opens_mcp
):
    site.document["client_name"] = name = site.url
    client = OAuthClient(replica, site.client_id)

    def clients_at_auth():
        return auth_sql("select from auth.oauth_clients where client_name = %s", [name]).rowcount

    with Visitor(replica) as stranger:
        assert sign_in_resumes_at(stranger.get(client.consent_path()))
    assert oauth_error(client.refresh({"refresh_token": "a"})) == (400, "invalid_grant")
    assert site.requests == []

    page = text_of(member_at_replica.get(client.consent_path()))
    assert f"Connect {name} to Duebook?" in page and "Its name comes from site.test" in page
    assert clients_at_auth() == 0
    assert opens_mcp(client.connect(member_at_replica)) and opens_mcp(client.connect(member_at_replica))
    assert clients_at_auth() == 1


def test_a_connection_outlives_changes_to_the_document_and_its_site(site, replica, member_at_replica, opens_mcp):
    client = OAuthClient(replica, site.client_id)
    tokens = client.connect(member_at_replica)
    site.document |= {"client_name": "Renamed", "redirect_uris": ["https://new.example/cb"]}
    client.redirect_uri = "https://new.example/cb"
    assert opens_mcp(client.connect(member_at_replica))
    assert "not one that it registered" in text_of(
        member_at_replica.get(client.consent_path(redirect_uri=REDIRECT_URI))
    )
    assert "Renamed At new.example" in text_of(member_at_replica.get("/account"))

    site.status = 503
    assert opens_mcp(ok(client.refresh(tokens)))


def age_copy(stack, site, age):
    with psycopg.connect(stack.admin_url) as database:
        database.execute(
            "update duebook.client_documents set fetched_at = now() - %s::interval where url = %s",
            [age, site.client_id],
        )


@pytest.mark.parametrize("status", [403, 429, 503])
def test_a_document_is_cached_and_its_last_good_copy_serves_while_the_site_refuses(site, stack, person, status):
    client = OAuthClient(stack, site.client_id)
    client.connect(person)
    assert person.get(client.consent_path()).status_code == 200 and len(site.requests) == 1
    site.status = status
    age_copy(stack, site, "7 days")
    assert client.connect(person)["access_token"] and len(site.requests) == 2
    age_copy(stack, site, "31 days")
    assert f"answered {status}" in text_of(person.get(client.consent_path()))


def test_a_withdrawn_document_does_not_come_back_in_an_outage(site, stack, person):
    path = OAuthClient(stack, site.client_id).consent_path()
    assert person.get(path).status_code == 200
    age_copy(stack, site, "6 minutes")
    for site.status, ours in ((404, 400), (503, 503)):
        assert person.get(path).status_code == ours


@pytest.mark.parametrize("url", KNOWN_CLIENTS)
def test_a_known_client_connects_though_its_document_was_never_fetched(replica, member_at_replica, opens_mcp, url):
    """This replica's resolver knows no real name, so nothing leaves the machine."""
    client = OAuthClient(replica, url, KNOWN_CLIENTS[url][1][0].replace("localhost", "localhost:3118"))
    assert opens_mcp(client.connect(member_at_replica))
    elsewhere = member_at_replica.get(client.consent_path(redirect_uri="https://other.test/callback"))
    assert "not one that it registered" in text_of(elsewhere)


def test_a_known_client_connects_when_its_site_answers_403(site, stack, person, monkeypatch):
    site.status = 403
    monkeypatch.setitem(KNOWN_CLIENTS, site.client_id, ("Claude", [REDIRECT_URI]))
    assert OAuthClient(stack, site.client_id).connect(person)["access_token"] and site.requests


def test_one_documents_grants_are_not_anothers(site, publish, stack, person):
    other = publish(client_name="By document", redirect_uris=site.document["redirect_uris"])
    client, namesake = OAuthClient(stack, site.client_id), OAuthClient(stack, other.client_id)
    namesake.connect(person)
    assert oauth_error(namesake.exchange(client.code(person))) == (400, "invalid_grant")
    assert oauth_error(namesake.refresh(client.connect(person))) == (400, "invalid_grant")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"client_id": "https://other.test/client.json"}, "not the address that it was read from"),
        ({"client_id": None}, "not the address that it was read from"),
        ({"redirect_uris": []}, "redirect_uris"),
        ({"redirect_uris": ["http://127.0.0.1/other"]}, "not one that it registered"),
        ({"token_endpoint_auth_method": "client_secret_post"}, "token_endpoint_auth_method none"),
        ({"token_endpoint_auth_method": "private_key_jwt"}, "token_endpoint_auth_method none"),
        ({"client_name": "x" * 20_000}, "longer than"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_unusable_document_gets_no_question_and_no_code(site, stack, person, change, reason):
    site.document |= change
    path = OAuthClient(stack, site.client_id).consent_path()
    for response in (person.get(path), person.submit(path, action="approve")):
        assert response.status_code == 400 and reason in text_of(response)


def test_a_document_cannot_list_an_unsafe_redirect(site, stack, person):
    site.document["redirect_uris"] = [uri := "javascript://a/%0aalert(1)"]
    response = person.get(OAuthClient(stack, site.client_id, uri).consent_path(response_type="token"))
    assert response.status_code == 400 and "javascript" not in response.text


@pytest.mark.parametrize("status", [302, 404])
def test_only_a_plain_answer_counts(site, stack, person, status):
    site.status = status
    assert f"answered {status}" in text_of(person.get(OAuthClient(stack, site.client_id).consent_path()))


@pytest.mark.parametrize("ending", ["", "/", "/a/../client.json", "/client.json#x", "/é", "/\0", "/" + "x" * 500])
def test_a_malformed_client_id_is_not_fetched(site, stack, person, ending):
    assert person.get(OAuthClient(stack, site.url + ending).consent_path()).status_code == 400
    assert site.connections == 0


def test_a_document_on_a_private_address_is_not_fetched(site, stack, person):
    with running_replica(stack, loopback_client(address_rule=is_public)) as replica:
        person.base_url = replica.url
        assert "not a public address" in text_of(person.get(OAuthClient(stack, site.client_id).consent_path()))
    assert site.connections == 0


def test_a_fault_goes_back_with_iss_once_the_redirect_is_known(site, stack, person):
    url = person.get(OAuthClient(stack, site.client_id).consent_path(code_challenge=None)).headers["location"]
    assert url.startswith(REDIRECT_URI) and (query_of(url)["error"], query_of(url)["iss"]) == (
        "invalid_request",
        stack.url,
    )


def test_one_person_cannot_have_a_site_fetched_without_end(site, stack, person):
    path = OAuthClient(stack, site.client_id).consent_path(redirect_uri="https://unlisted.test/")  # passes the cache
    assert [person.get(path).status_code for _ in range(31)] == [400] * 30 + [429]
    assert len(site.requests) == 30


def test_the_official_python_client_connects_by_its_document(any_stack, site, member_at_replica):
    site.document["redirect_uris"] = ["http://127.0.0.1/cimd/callback"]

    def allow(url):
        person = member_at_replica
        consent = person.get(person.get(url).headers["location"]).headers["location"]
        person.get(person.submit(consent, action="approve").headers["location"])

    async def add_a_todo():
        async with asyncio.timeout(60), asyncio.TaskGroup() as browser:

            async def open_url(url):
                browser.create_task(asyncio.to_thread(allow, url))

            auth = BrowserAuth("Python", client_metadata_url=site.client_id, open_url=open_url)
            async with Client(any_stack.settings.mcp_url, auth=auth) as client:
                return await client.call_tool("add_todo", {"title": "By document"})

    assert run_async(add_a_todo()).structured_content["tasks"][0]["title"] == "By document"
    assert site.requests and "By document An app on a device" in text_of(member_at_replica.get("/account"))


def test_no_odd_client_id_is_a_server_error(stack):
    @given(st.text("[]:/@%.\\?# -aé\0", max_size=8), st.text("[]%./?# \0", max_size=4))
    @settings(max_examples=25)  # under the limit on fetches
    def answered(host, path):
        response = person.get(OAuthClient(stack, f"https://{host}.invalid/c{path}").consent_path())
        assert response.status_code in (400, 503)  # this stack's resolver knows no such name

    with Visitor(stack) as person:
        person.sign_in(new_address())
        answered()
