"""Auth's HTTP API as a browser and an OAuth client use it. The same calls serve the stand-in and the real one."""

import base64
import hashlib
import secrets
from urllib.parse import parse_qsl, urlsplit

import httpx
import jwt

from duebook.auth.tokens import session_id_of

REDIRECT_URI = "http://127.0.0.1:7777/callback"
VERIFIER = "v" * 64
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).rstrip(b"=").decode()


def new_address():
    return f"user-{secrets.token_hex(5)}@example.com"


def claims_of(tokens):
    return jwt.decode(tokens["access_token"], options={"verify_signature": False})


def session_of(tokens):
    return session_id_of(claims_of(tokens))


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def bearer(tokens):
    return {"Authorization": f"Bearer {tokens['access_token']}"}


def ok(response):
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json()


def refusal(response):
    """The status and code of an error in Auth's own shape."""
    body = response.json()
    assert body["code"] == response.status_code and body["msg"], body
    return response.status_code, body["error_code"]


class AuthApi(httpx.Client):
    def __init__(self, issuer):
        super().__init__(base_url=issuer, timeout=30)

    def use_sign_in_link(self, link):
        return ok(self.post("/verify", json={"type": "magiclink", "token_hash": query_of(link)["token_hash"]}))

    def grant(self, grant_type, **body):
        return self.post("/token", params={"grant_type": grant_type}, json=body)

    def register(self, **metadata):
        defaults = {"client_name": "Test client", "redirect_uris": [REDIRECT_URI], "token_endpoint_auth_method": "none"}
        return self.post("/oauth/clients/register", json=defaults | metadata)

    def authorize(self, client, **params):
        defaults = {
            "client_id": client["client_id"],
            "redirect_uri": REDIRECT_URI,
            "response_type": "code",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
        }
        return self.get("/oauth/authorize", params=defaults | params)

    def request_path(self, client, **params):
        """Where the consent page asks about a new request."""
        consent_page = self.authorize(client, **params).headers["location"]
        return f"/oauth/authorizations/{query_of(consent_page)['authorization_id']}"

    def approved_code(self, client, browser, **params):
        path = self.request_path(client, **params)
        answer = ok(self.get(path, headers=bearer(browser)))
        if "redirect_url" not in answer:
            answer = ok(self.post(f"{path}/consent", json={"action": "approve"}, headers=bearer(browser)))
        return query_of(answer["redirect_url"])["code"]

    def exchange(self, client, code, **form):
        defaults = {"code": code, "code_verifier": VERIFIER, "redirect_uri": REDIRECT_URI}
        return self._client_grant(client, {"grant_type": "authorization_code"} | defaults | form)

    def refresh(self, client, tokens):
        return self._client_grant(client, {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"]})

    def connect(self, client, browser, **params):
        """The client's tokens, once the browser's user has agreed."""
        return ok(self.exchange(client, self.approved_code(client, browser, **params)))

    def _client_grant(self, client, form):
        credentials = {name: client[name] for name in ("client_id", "client_secret") if name in client}
        if client["token_endpoint_auth_method"] == "client_secret_basic":
            return self.post("/oauth/token", data=form, auth=tuple(credentials.values()))
        return self.post("/oauth/token", data=form | credentials)
