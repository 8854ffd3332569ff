"""An assistant's side of Duebook's OAuth endpoints, step by step over plain HTTP."""

import httpx

from tests.support.auth_api import CHALLENGE, REDIRECT_URI, VERIFIER, ok, query_of

http = httpx.Client(timeout=30)


def given(fields):
    return {name: value for name, value in fields.items() if value is not None}


def oauth_error(response):
    assert response.json().keys() == {"error", "error_description"}, response.text
    return response.status_code, response.json()["error"]


class OAuthClient:
    """In every method, keyword arguments replace what would be sent, and None leaves it out."""

    def __init__(self, stack, client_id=None, redirect_uri=REDIRECT_URI):
        self.url, self.resource, self.redirect_uri = stack.url, stack.settings.mcp_url, redirect_uri
        self.registration = {"client_id": client_id, "token_endpoint_auth_method": "none"}

    @property
    def id(self):
        return self.registration["client_id"]

    def try_to_register(self, **metadata):
        usual = {"client_name": "Test client", "redirect_uris": [self.redirect_uri]}
        usual["token_endpoint_auth_method"] = "none"
        return http.post(f"{self.url}/oauth/register", json=given(usual | metadata))

    def register(self, **metadata):
        self.registration = ok(self.try_to_register(**metadata))
        self.redirect_uri = self.registration["redirect_uris"][0]
        return self

    def authorize_url(self, **params):
        usual = {
            "client_id": self.id,
            "redirect_uri": self.redirect_uri,
            "response_type": "code",
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": self.resource,
            "state": "s t&ate",
        }
        return str(httpx.URL(f"{self.url}/oauth/authorize", params=given(usual | params)))

    def consent_path(self, **params):
        response = http.get(self.authorize_url(**params))
        assert response.status_code == 303, response.text
        return response.headers["location"]

    def answer(self, visitor, action="approve", **params):
        """Where a signed-in visitor is sent by a button of the consent page."""
        response = visitor.submit(self.consent_path(**params), action=action)
        assert response.status_code == 303, response.text
        return response.headers["location"]

    def code(self, visitor, **params):
        return query_of(self.answer(visitor, **params))["code"]

    def exchange(self, code, **form):
        usual = {"code": code, "code_verifier": VERIFIER, "redirect_uri": self.redirect_uri}
        return self.post_token(**{"grant_type": "authorization_code"} | usual | form)

    def refresh(self, tokens, **form):
        return self.post_token(grant_type="refresh_token", refresh_token=tokens["refresh_token"], **form)

    def connect(self, visitor, **params):
        return ok(self.exchange(self.code(visitor, **params)))

    def post_token(self, **form):
        credentials = {name: self.registration.get(name) for name in ("client_id", "client_secret")}
        if self.registration["token_endpoint_auth_method"] == "client_secret_basic":
            return http.post(f"{self.url}/oauth/token", data=given(form), auth=tuple(credentials.values()))
        return http.post(f"{self.url}/oauth/token", data=given(credentials | form))
