"""Whether an assistant's token is useless outside /mcp. That rests on how Auth reads it, which an update can change."""

import jwt

from duebook.doctor.findings import Fault, Findings, Passed, Skipped, describe_response, json_of
from duebook.doctor.throwaway_account import ThrowawayAccount

_RESTORE_HOOK = "Run `duebook migrate`, and check that Auth's hook is duebook.access_token_hook, unedited."
_NOT_CONTAINED = f"{_RESTORE_HOOK} If it is, this Auth reads tokens differently: turn its OAuth server off."


def check(account: ThrowawayAccount, token: str) -> Findings:
    yield from _check_pages(account, token)
    yield from _check_role(account, token)
    yield from _check_openid(account)
    yield from _check_auths_api(account, token)  # last, as it would end the session if it could


def _check_pages(account: ThrowawayAccount, token: str) -> Findings:
    response = account.request_page("GET", "/account", token)
    if response.headers.get("location", "").startswith("/sign-in"):
        yield Passed("An assistant's token opens no page.")
    elif response.is_success:
        yield Fault("An assistant's token opens /account.", "Deploy this version of the server.")
    else:
        yield Skipped(f"The server did not say whether an assistant's token opens pages. {describe_response(response)}")


def _check_role(account: ThrowawayAccount, token: str) -> Findings:
    role = jwt.decode(token, options={"verify_signature": False})["role"]
    if account.db.execute("select from pg_roles where rolname = %s", [role]).rowcount:
        yield Fault(
            f"An assistant's token names the role {role}, which exists, so the Data API may take it.",
            f"{_RESTORE_HOOK} No role may be called duebook_assistant.",
        )
    else:
        yield Passed("An assistant's token names no role that the Data API could take.")


def _check_openid(account: ThrowawayAccount) -> Findings:
    response = account.connect_at_auth("openid")
    if response.is_success:
        yield Fault("Auth grants the scope openid, whose ID token acts as the user there.", _NOT_CONTAINED)
    elif "openid" in json_of(response).get("msg", ""):
        yield Passed("Auth gives an assistant no ID token.")
    else:
        yield Skipped(f"Auth did not say whether it grants the scope openid. {describe_response(response)}")


def _check_auths_api(account: ThrowawayAccount, token: str) -> Findings:
    attempts: dict[str, tuple[str, str, object]] = {
        "read the account": ("GET", "/user", None),
        "change the account": ("PUT", "/user", {"data": {}}),
        "list other clients": ("GET", "/user/oauth/grants", None),
        "approve a client": ("GET", account.request_path(), None),
        "enrol a second factor": ("POST", "/factors", {"factor_type": "totp"}),
        "sign its user out": ("POST", "/logout?scope=local", None),
    }
    answers = {
        action: account.deployment.call_auth(method, path, token, json=body)
        for action, (method, path, body) in attempts.items()
    }
    if allowed := [action for action, response in answers.items() if response.is_success]:
        yield Fault(f"At Auth, an assistant's token can {', '.join(allowed)}.", _NOT_CONTAINED)
    elif unclear := [response for response in answers.values() if response.status_code not in (401, 403, 404)]:
        yield Skipped(f"Auth did not say whether it takes an assistant's token. {describe_response(unclear[0])}")
    else:
        yield Passed("Auth's own API refuses an assistant's token.")
