"""A smoke test: a whole sign-in by a throwaway user and client: only a real token shows whether Auth runs the hook."""

import httpx
import jwt

from duebook.auth.tokens import ASSISTANT_SESSION_PREFIX
from duebook.doctor import token_scope_checks
from duebook.doctor.auth_checks import USE_ASYMMETRIC_KEY
from duebook.doctor.findings import (
    EXAMPLE_ADDRESS,
    Deployment,
    Fault,
    Findings,
    Passed,
    Skipped,
    describe_response,
    json_of,
)
from duebook.doctor.throwaway_account import StepFailed, ThrowawayAccount, json_or_fail, throwaway_account

_SET_HOOK = (
    "Run `duebook migrate`. Then, in Authentication > Auth Hooks, enable the access token hook with the Postgres "
    "function duebook.access_token_hook (GOTRUE_HOOK_CUSTOM_ACCESS_TOKEN_ENABLED and _URI)."
)


def check(deployment: Deployment) -> Findings:
    try:
        with throwaway_account(deployment) as account:
            yield from _check_sign_in(account)
    except StepFailed as stop:
        yield _explain_failure(stop.response)


def _check_sign_in(account: ThrowawayAccount) -> Findings:
    if account.authorize_at_auth().path != "/oauth/consent":
        yield Fault(
            "Auth does not send people to the consent page.",
            "In Authentication > OAuth Server, set the authorization path to /oauth/consent "
            "(GOTRUE_OAUTH_SERVER_AUTHORIZATION_PATH).",
        )
        return
    yield Passed("Auth sends people to the consent page.")

    token = json_or_fail(account.connect_at_auth())["access_token"]
    if jwt.decode(token, options={"verify_signature": False})["session_id"].startswith(ASSISTANT_SESSION_PREFIX):
        yield Passed("Auth runs the access token hook.")
        yield from _check_server(account, token)
        yield from token_scope_checks.check(account, token)
    else:
        yield Fault("The access token hook is not enabled, so no assistant can connect.", _SET_HOOK)
    yield from _check_address_forwarding(account)
    yield from _check_password_rule(account.deployment, account.browser_token, account.password)


def _check_server(account: ThrowawayAccount, token: str) -> Findings:
    if jwt.get_unverified_header(token)["alg"] == "HS256":
        yield Fault("Auth signs tokens with HS256, which the server refuses.", USE_ASYMMETRIC_KEY)
    elif not (response := account.deployment.call_mcp(token)).is_success:
        yield Fault(
            f"The server refused a new token. {describe_response(response)}",
            "Mend the faults above, and check that the server's DATABASE_URL and SUPABASE_URL name the same project.",
        )
    elif (response := _connect_through_server(account)).url.path != "/mcp" or not response.is_success:
        yield Fault(
            f"A client cannot sign in through the server. {describe_response(response)}",
            "Read the server's log. It must reach Auth with the same key as here, and the proxy must pass /oauth/.",
        )
    else:
        yield Passed("A client can sign in and call /mcp.")


def _connect_through_server(account: ThrowawayAccount) -> httpx.Response:
    """The answer of /mcp, or of the step that failed."""
    http, public_url = account.deployment.http, account.deployment.settings.public_url
    asked = http.get(f"{public_url}/oauth/authorize", params=account.request())
    if not asked.has_redirect_location:
        return asked
    allowed = account.request_page("POST", asked.headers["location"], account.browser_token, action="approve")
    if not allowed.has_redirect_location:
        return allowed
    tokens = http.post(f"{public_url}/oauth/token", data=account.grant(allowed.headers["location"]))
    return account.deployment.call_mcp(json_of(tokens).get("access_token")) if tokens.is_success else tokens


def _check_address_forwarding(account: ThrowawayAccount) -> Findings:
    if not account.deployment.settings.supabase_secret_key:
        return
    forwarded = "select from auth.sessions where user_id = %s and ip = %s::inet"
    if account.db.execute(forwarded, [account.user_id, EXAMPLE_ADDRESS]).rowcount:
        yield Passed("Auth counts each visitor's sign-ins apart.")
    else:
        yield Fault(
            "Auth ignores the visitor's address, so all visitors share one limit on signing in.",
            "In Authentication > Rate Limits, turn on IP address forwarding "
            "(GOTRUE_SECURITY_SB_FORWARDED_FOR_ENABLED).",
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
        yield Skipped(
            f"Auth did not say whether a change of password needs the current one. {describe_response(response)}"
        )


def _explain_failure(response: httpx.Response) -> Fault | Skipped:
    if response.status_code == 500 and response.url.path.endswith("/token"):
        return Fault(
            f"Auth cannot issue tokens, most likely because its hook fails. {describe_response(response)}", _SET_HOOK
        )
    return Skipped(f"The test sign-in stopped, so the access token hook is unchecked. {describe_response(response)}")
