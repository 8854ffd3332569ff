"""A throwaway user and client at Auth, and the steps of signing in that they can take."""

import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx
import psycopg
from argon2 import PasswordHasher
from mcp.client.auth import PKCEParameters

from duebook.doctor.findings import Deployment, json_of, visitor_headers
from duebook.web.middleware.cookies import Cookie

_REDIRECT_URI = "http://127.0.0.1/duebook-doctor"  # never followed
# Made in SQL, because a sign-up would send mail. Auth cannot read a row with nulls in the last four columns.
_ADD_USER = """
    insert into auth.users (
        id, email, encrypted_password, email_confirmed_at, instance_id, aud, role, created_at, updated_at,
        confirmation_token, recovery_token, email_change, email_change_token_new
    ) values (
        %s, %s, %s, now(), '00000000-0000-0000-0000-000000000000', 'authenticated', 'authenticated', now(), now(),
        '', '', '', ''
    )
"""


class StepFailed(Exception):
    def __init__(self, response: httpx.Response) -> None:
        self.response = response


def json_or_fail(response: httpx.Response) -> dict[str, Any]:
    if not (response.is_success and json_of(response)):
        raise StepFailed(response)
    return json_of(response)


class ThrowawayAccount:
    def __init__(self, deployment: Deployment, db: psycopg.Connection[Any]) -> None:
        self.deployment, self.db = deployment, db
        self.user_id = uuid.uuid4()
        self.email = f"doctor-{self.user_id}@duebook.invalid"
        self.password = f"aZ9!{secrets.token_urlsafe()}"  # the prefix meets any rule on kinds of character
        self.client_id: str | None = None
        self._pkce = PKCEParameters.generate()

    @cached_property
    def browser_token(self) -> str:
        credentials = {"email": self.email, "password": self.password}
        response = self.deployment.call_auth(
            "POST", "/token?grant_type=password", json=credentials, headers=visitor_headers(self.deployment.settings)
        )
        return str(json_or_fail(response)["access_token"])

    def request(self, scope: str = "email") -> dict[str, str | None]:
        # No resource is named, so that a wrongly recorded audience does not look like a missing hook.
        challenge = {"code_challenge": self._pkce.code_challenge, "code_challenge_method": "S256"}
        return self._client() | challenge | {"response_type": "code", "scope": scope}

    def grant(self, answered_at: str) -> dict[str, str | None]:
        code = {"code": httpx.URL(answered_at).params.get("code"), "code_verifier": self._pkce.code_verifier}
        return self._client() | code | {"grant_type": "authorization_code"}

    def authorize_at_auth(self, scope: str = "email") -> httpx.URL:
        """The page that Auth sends a browser to."""
        response = self.deployment.call_auth("GET", "/oauth/authorize", params=self.request(scope))
        return httpx.URL(response.headers.get("location", ""))

    def request_path(self, scope: str = "email") -> str:
        return f"/oauth/authorizations/{self.authorize_at_auth(scope).params.get('authorization_id')}"

    def connect_at_auth(self, scope: str = "email") -> httpx.Response:
        """Auth's answer to the exchange, for a client that goes round the server's endpoints."""
        call, path = self.deployment.call_auth, self.request_path(scope)
        approval = json_or_fail(call("GET", path, self.browser_token))
        if "redirect_url" not in approval:
            approval = json_or_fail(call("POST", f"{path}/consent", self.browser_token, json={"action": "approve"}))
        return call("POST", "/oauth/token", data=self.grant(approval["redirect_url"]))

    def request_page(self, method: str, path: str, token: str, **form: str) -> httpx.Response:
        """A page of the server, as a browser that holds this token."""
        settings = self.deployment.settings
        prefix, csrf = "__Host-" if settings.public_url.startswith("https:") else "", secrets.token_hex()
        cookies = {"Cookie": f"{prefix}{Cookie.ACCESS}={token}; {prefix}{Cookie.CSRF}={csrf}"}
        data = form | {"csrf_token": csrf} if form else None
        return self.deployment.http.request(method, settings.public_url + path, headers=cookies, data=data)

    def _client(self) -> dict[str, str | None]:
        return {"client_id": self.client_id, "redirect_uri": _REDIRECT_URI}


@contextmanager
def throwaway_account(deployment: Deployment) -> Iterator[ThrowawayAccount]:
    client = {"client_name": "duebook doctor", "redirect_uris": [_REDIRECT_URI], "token_endpoint_auth_method": "none"}
    with deployment.connect_as_admin() as db:
        account = ThrowawayAccount(deployment, db)
        # First, so that no client is registered by a role that could not delete it.
        db.execute(_ADD_USER, [account.user_id, account.email, PasswordHasher().hash(account.password)])
        try:
            registered = deployment.call_auth("POST", "/oauth/clients/register", json=client)
            account.client_id = json_or_fail(registered)["client_id"]
            yield account
        finally:
            db.execute("delete from auth.users where id = %s", [account.user_id])
            db.execute("delete from auth.oauth_clients where id = %s", [account.client_id])
