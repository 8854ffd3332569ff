"""A whole sign-in by a throwaway user and client: only a real token shows whether Auth runs the hook."""

import secrets
import uuid
from typing import Any

import httpx
import jwt
from argon2 import PasswordHasher
from mcp.client.auth import PKCEParameters

from duebook.auth.tokens import ASSISTANT_SESSION_MARK
from duebook.doctor.auth_checks import USE_ASYMMETRIC_KEY
from duebook.doctor.findings import Deployment, Fault, Findings, Passed, Skipped, described, json_of

_REDIRECT_URI = "http://127.0.0.1/duebook-doctor"  # never followed
_SET_HOOK = (
    "Run `duebook migrate`. Then, in Authentication > Auth Hooks, enable the access token hook with the Postgres "
    "function duebook.access_token_hook (GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_ENABLED and _URI)."
)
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


class _Stopped(Exception):
    def __init__(self, response: httpx.Response) -> None:
        self.response = response


def check(deployment: Deployment) -> Findings:
    # The prefix meets any rule on kinds of character.
    user_id, password = uuid.uuid4(), f"aZ9!{secrets.token_urlsafe()}"
    email, client_id = f"doctor-{user_id}@duebook.invalid", None
    with deployment.connect_as_admin() as db:
        # First, so that no client is registered by a role that could not delete it.
        db.execute(_ADD_USER, [user_id, email, PasswordHasher().hash(password)])
        try:
            client_id = _register(deployment)
            yield from _connect(deployment, client_id, email, password)
        except _Stopped as stop:
            yield _why_stopped(stop.response)
        finally:
            db.execute("delete from auth.users where id = %s", [user_id])
            db.execute("delete from auth.oauth_clients where id = %s", [client_id])


def _register(deployment: Deployment) -> str:
    client = {"client_name": "duebook doctor", "redirect_uris": [_REDIRECT_URI], "token_endpoint_auth_method": "none"}
    return str(_call(deployment, "POST", "/oauth/clients/register", json=client)["client_id"])


def _connect(deployment: Deployment, client_id: str, email: str, password: str) -> Findings:
    pkce = PKCEParameters.generate()
    # No resource is named, so that a wrongly recorded audience does not look like a missing hook.
    request = {"client_id": client_id, "redirect_uri": _REDIRECT_URI}
    challenge = {"response_type": "code", "code_challenge": pkce.code_challenge, "code_challenge_method": "S256"}
    redirect = deployment.call_auth("GET", "/oauth/authorize", params=request | challenge)
    page = httpx.URL(redirect.headers.get("location", ""))
    if page.path == "/oauth/consent":
        yield Passed("Auth sends people to the consent page.")
    else:
        yield Fault(
            "Auth does not send people to the consent page.",
            "In Authentication > OAuth Server, set the authorization path to /oauth/consent "
            "(GOTRUE_OAUTH_SERVER_AUTHORIZATION_PATH).",
        )
        return

    credentials = {"email": email, "password": password}
    browser_token = _call(deployment, "POST", "/token?grant_type=password", json=credentials)["access_token"]
    path = f"/oauth/authorizations/{page.params['authorization_id']}"
    _call(deployment, "GET", path, token=browser_token)
    approval = _call(deployment, "POST", f"{path}/consent", token=browser_token, json={"action": "approve"})
    code = httpx.URL(approval["redirect_url"]).params["code"]
    grant = {"grant_type": "authorization_code", "code": code, "code_verifier": pkce.code_verifier}
    token = _call(deployment, "POST", "/oauth/token", data=request | grant)["access_token"]
    yield from _check_token(deployment, token)
    yield from _check_password_rule(deployment, browser_token, password)


def _check_token(deployment: Deployment, token: str) -> Findings:
    if not jwt.decode(token, options={"verify_signature": False})["session_id"].startswith(ASSISTANT_SESSION_MARK):
        yield Fault("The access token hook is not enabled, so the server refuses every token.", _SET_HOOK)
        return
    yield Passed("Auth runs the access token hook.")
    if jwt.get_unverified_header(token)["alg"] == "HS256":
        yield Fault("Auth signs tokens with HS256, which the server refuses.", USE_ASYMMETRIC_KEY)
    elif (response := deployment.call_mcp(token)).is_success:
        yield Passed("A client can sign in and call /mcp.")
    else:
        yield Fault(
            f"The server refused a new token. {described(response)}",
            "Mend the faults above, and check that the server's DATABASE_URL and SUPABASE_URL name the same project.",
        )


def _check_password_rule(deployment: Deployment, token: str, password: str) -> Findings:
    # Auth asks for the current password before it notices that this is the same one, so nothing changes either way.
    response = deployment.call_auth("PUT", "/user", token, json={"password": password})
    code = json_of(response).get("error_code")
    if code == "current_password_required":
        yield Passed("A change of password needs the current one.")
    elif code == "same_password" or response.is_success:
        yield Fault(
            "Whoever finds a signed-in browser can change its user's password.",
            "In Authentication > Sign In / Providers > Email, require the current password when updating "
            "(GOTRUE_SECURITY_UPDATE_PASSWORD_REQUIRE_CURRENT_PASSWORD=true).",
        )
    else:
        yield Skipped(f"Auth did not say whether a change of password needs the current one. {described(response)}")


def _call(deployment: Deployment, method: str, path: str, **request: Any) -> dict[str, Any]:
    response = deployment.call_auth(method, path, **request)
    if not (response.is_success and json_of(response)):
        raise _Stopped(response)
    return json_of(response)


def _why_stopped(response: httpx.Response) -> Fault | Skipped:
    if response.status_code == 500 and response.url.path.endswith("/token"):
        return Fault(f"Auth cannot issue tokens, most likely because its hook fails. {described(response)}", _SET_HOOK)
    return Skipped(f"The trial sign-in stopped, so the access token hook is unchecked. {described(response)}")
