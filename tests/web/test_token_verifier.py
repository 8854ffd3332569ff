"""The verifier against a key set served over HTTP, with time in the test's hands."""

import asyncio
import time
import tracemalloc
from contextlib import suppress
from uuid import uuid4

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from hypothesis import given
from hypothesis import strategies as st

from duebook.auth import tokens
from duebook.auth.signing_keys import COOL_DOWN_SECONDS, RENEW_AFTER_SECONDS, TRUST_SECONDS
from duebook.domain.caller import AssistantCaller, BrowserCaller
from duebook.domain.errors import SessionEnded, Unavailable
from duebook.settings import Settings
from tests.support import run_async
from tests.web.mocks import NO_TLS, serving

ISSUER, MCP_URL = "https://auth.example/auth/v1", "https://todo.example/mcp"
USER, SESSION = str(uuid4()), str(uuid4())


class Key:
    def __init__(self, algorithm="ES256"):
        self.id, self.algorithm = str(uuid4()), algorithm
        self.private = (
            ec.generate_private_key(ec.SECP256R1()) if algorithm == "ES256" else rsa.generate_private_key(65537, 2048)
        )
        public = jwt.get_algorithm_by_name(algorithm).to_jwk(self.private.public_key(), as_dict=True)
        self.jwk = public | {"kid": self.id, "alg": algorithm}

    def sign(self, **changes):
        return jwt.encode(claims(**changes), self.private, self.algorithm, {"kid": self.id})


def claims(**changes):
    usual = {"iss": ISSUER, "aud": ["authenticated", MCP_URL], "exp": time.time() + 3600}
    usual |= {"sub": USER, "session_id": SESSION, "client_id": "assistant"}
    return {name: value for name, value in (usual | changes).items() if value is not None}


class Project:
    """Auth's key set, and a verifier that reads it."""

    def __init__(self):
        self.key = Key()
        self.status, self.body = 200, {"keys": [self.key.jwk]}
        self.fetches = self.seconds_ahead = 0

    def answer(self, request):
        self.fetches += 1
        return self.status, self.body, {}

    def run(self, scenario):
        async def with_verifier():
            config = Settings(
                public_url="https://todo.example",
                database_url="postgresql://unused",
                supabase_issuer=ISSUER,
                supabase_auth_url=self.url,
            )
            async with httpx.AsyncClient(verify=NO_TLS) as http:
                return await scenario(tokens.TokenVerifier(config, http, lambda: time.time() + self.seconds_ahead))

        return run_async(with_verifier())


@pytest.fixture
def project():
    project = Project()
    with serving(project.answer) as project.url:
        yield project


@pytest.mark.parametrize("algorithm", ["ES256", "RS256"])
def test_a_good_token_names_its_user_and_session(project, algorithm):
    key = Key(algorithm)
    project.body["keys"].append(key.jwk)
    token = key.sign(iat=time.time() + 5)
    assert project.run(lambda verifier: verifier.verify_client(token)) == AssistantCaller(USER, SESSION)


@pytest.mark.parametrize(
    "changes",
    [{name: None} for name in ("iss", "aud", "exp", "sub", "session_id")]
    + [{"sub": "me"}, {"session_id": 7}, {"exp": "soon"}, {"iss": ISSUER[:-1]}, {"aud": MCP_URL + "/more"}],
    ids=str,
)
def test_a_missing_or_wrong_claim_is_refused(project, changes):
    with pytest.raises(SessionEnded):
        project.run(lambda verifier: verifier.verify_client(project.key.sign(**changes)))


@pytest.mark.parametrize("algorithm", ["HS256", "ES256"])
def test_a_shared_secret_in_the_key_set_signs_nothing(project, algorithm):
    project.body["keys"].append({"kty": "oct", "k": "c2Vj" * 16, "kid": "shared", "alg": "HS256"})
    _, payload, signature = jwt.encode(claims(), "sec" * 16, "HS256", {"kid": "shared"}).split(".")
    header = jwt.utils.base64url_encode(f'{{"alg":"{algorithm}","kid":"shared","typ":"JWT"}}'.encode()).decode()
    with pytest.raises(SessionEnded):
        project.run(lambda verifier: verifier.verify_client(f"{header}.{payload}.{signature}"))


def test_the_hooks_mark_on_a_session_is_read_through(project):
    token = project.key.sign(aud=MCP_URL, session_id=f"uuid:{SESSION}")
    assert project.run(lambda verifier: verifier.verify_client(token)) == AssistantCaller(USER, SESSION)


def test_each_kind_of_token_opens_only_its_own_door(project):
    browser = project.key.sign(aud="authenticated", client_id=None, email="ann@example.com")
    assistant, assistant_of_another_resource = project.key.sign(), project.key.sign(aud="authenticated")

    async def scenario(verifier):
        person = await verifier.verify_browser(browser)
        assert (person.email, type(person)) == ("ann@example.com", BrowserCaller)
        assert type(await verifier.verify_client(assistant)) is AssistantCaller
        for verify, token in [
            (verifier.verify_client, browser),
            (verifier.verify_browser, assistant),
            (verifier.verify_browser, assistant_of_another_resource),
        ]:
            with pytest.raises(SessionEnded):
                await verify(token)

    project.run(scenario)


def test_a_remembered_token_still_expires(project):
    expiry = int(time.time()) + 2
    token = project.key.sign(exp=expiry)

    async def scenario(verifier):
        await verifier.verify_client(token)
        await asyncio.sleep(expiry - time.time() + 0.01)
        with pytest.raises(SessionEnded, match="expired"):
            await verifier.verify_client(token)

    project.run(scenario)


def test_a_new_key_works_at_once_and_a_withdrawn_one_takes_its_tokens_along(project):
    old_token, new_key = project.key.sign(), Key()

    async def scenario(verifier):
        await verifier.verify_client(old_token)
        project.body = {"keys": [new_key.jwk]}
        await verifier.verify_client(new_key.sign())
        with pytest.raises(SessionEnded):
            await verifier.verify_client(old_token)

    project.run(scenario)


def test_no_key_is_trusted_for_more_than_ten_minutes(project):
    token = project.key.sign()

    async def scenario(verifier):
        await verifier.verify_client(token)
        project.body, project.seconds_ahead = {"keys": []}, 600
        with pytest.raises(SessionEnded):
            await verifier.verify_client(token)

    project.run(scenario)


def test_unknown_key_ids_cost_one_fetch_and_hold_up_nobody(project):
    strangers = [Key().sign() for _ in range(100)]

    async def scenario(verifier):
        for _ in range(2):
            outcomes = await asyncio.gather(*map(verifier.verify_client, strangers), return_exceptions=True)
            assert {type(outcome) for outcome in outcomes} == {SessionEnded}
        await verifier.verify_client(project.key.sign())

    project.run(scenario)
    assert project.fetches == 1


@pytest.mark.parametrize(("status", "body"), [(503, {}), (404, {}), (200, "maintenance"), (200, {"no": "keys"})])
def test_without_keys_the_answer_is_try_again_until_auth_is_back(project, status, body):
    token, healthy = project.key.sign(), (project.status, project.body)
    project.status, project.body = status, body

    async def scenario(verifier):
        for _ in range(20):
            with pytest.raises(Unavailable):
                await verifier.verify_client(token)
        assert project.fetches == 1
        (project.status, project.body), project.seconds_ahead = healthy, COOL_DOWN_SECONDS
        assert await verifier.verify_client(token) == AssistantCaller(USER, SESSION)

    project.run(scenario)


def test_a_short_outage_goes_unnoticed_and_a_long_one_signs_nobody_out(project):
    token = project.key.sign()

    async def scenario(verifier):
        await verifier.verify_client(token)
        project.status, project.seconds_ahead = 503, RENEW_AFTER_SECONDS
        assert await verifier.verify_client(token) == AssistantCaller(USER, SESSION)
        project.seconds_ahead = TRUST_SECONDS
        with pytest.raises(Unavailable):
            await verifier.verify_client(token)

    project.run(scenario)


def test_memory_stays_flat_however_many_tokens_come(project, monkeypatch):
    monkeypatch.setattr(tokens, "CACHED_TOKENS", 50)

    async def memory_after(verifier, count):
        for _ in range(count):
            await verifier.verify_client(project.key.sign(padding="x" * 4000))
        return tracemalloc.get_traced_memory()[0]

    async def scenario(verifier):
        tracemalloc.start()
        try:
            full = await memory_after(verifier, 50)
            assert await memory_after(verifier, 200) - full < 100_000  # keeping them would take over 1 MB
        finally:
            tracemalloc.stop()

    project.run(scenario)


def test_no_text_but_a_signed_token_gets_in(project):
    good = project.key.sign().split(".")
    json_values = st.recursive(st.none() | st.integers() | st.sampled_from(["ES256", project.key.id]), st.lists)
    headers = st.dictionaries(st.sampled_from(["alg", "kid", "crit", "b64"]), json_values).map(
        lambda header: jwt.utils.base64url_encode(str(header).replace("'", '"').encode()).decode()
    )

    @given(st.text() | headers.map(lambda header: ".".join([header, *good[1:]])))
    def refused(token):
        with suppress(SessionEnded):
            project.run(lambda verifier: verifier.verify_client(token))
            pytest.fail("let in")

    refused()
