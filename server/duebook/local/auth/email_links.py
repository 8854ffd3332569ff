"""Emailed links: asking for one at /otp and /recover, and following it at /verify."""

import uuid
from datetime import timedelta
from typing import Any, Literal
from urllib.parse import urlencode

from mcp.server.auth.provider import construct_redirect_uri
from psycopg.types.json import Jsonb
from pydantic import BaseModel, Field
from starlette.responses import RedirectResponse

from duebook.local.auth.call import Call, Email, Mail, find_user, refuse_banned, user_by_id
from duebook.local.auth.issuing import link_digest, new_link_secret
from duebook.local.auth.refusals import AuthError, invalid
from duebook.local.auth.rows import Row, find_row, one_row
from duebook.local.auth.sessions import browser_session

LINK_LIFETIME = timedelta(hours=1)
_PKCE_PREFIX = "pkce_"
_SUBJECTS = {"signup": "Confirm your email address", "magiclink": "Sign in", "recovery": "Reset your password"}
_METHODS = {"signup": "email/signup", "magiclink": "magiclink", "recovery": "recovery"}
_TOKEN_TYPES = {
    "signup": ["confirmation_token"],
    "magiclink": ["recovery_token"],
    "recovery": ["recovery_token"],
    "email": ["confirmation_token", "recovery_token"],
}


class LinkRequest(BaseModel):
    email: Email
    data: dict[str, Any] | None = None
    code_challenge: str | None = Field(None, pattern=r"^[\w.~-]{43,128}$")
    code_challenge_method: Literal["s256", "S256"] | None = None


class SignInLinkRequest(LinkRequest):
    create_user: bool = True


class Verification(BaseModel):
    type: str
    token_hash: str


def new_user(call: Call, form: LinkRequest, password_hash: str | None) -> tuple[Row, bool]:
    """The account with this address, and whether it had to be made. An existing one is left as it is."""
    user = one_row(
        call.db,
        """
        insert into auth.users as known (id, email, encrypted_password, raw_user_meta_data) values (%s, %s, %s, %s)
        on conflict (email) do update set id = known.id returning *
        """,
        new_id := uuid.uuid4(),
        form.email,
        password_hash,
        Jsonb(form.data or {}),
    )
    return user, user["id"] == new_id


def ask_for_sign_in_link(call: Call) -> Row:
    form = call.body(SignInLinkRequest)
    if not form.create_user and find_user(call.db, "email", form.email) is None:
        raise AuthError(422, "otp_disabled", "Signups not allowed for otp")
    user, _ = new_user(call, form, password_hash=None)
    send_link(call, user, "magiclink" if user["email_confirmed_at"] else "signup", form)
    return {}


def ask_for_recovery_link(call: Call) -> Row:
    form = call.body(LinkRequest)
    if user := find_user(call.db, "email", form.email):
        send_link(call, user, "recovery", form)
    return {}


def send_link(call: Call, user: Row, kind: str, form: LinkRequest) -> None:
    if not call.auth.allows_attempt("mail", user["email"]):
        raise AuthError(429, "over_email_send_rate_limit", "Too many emails were sent to this address")
    if form.code_challenge:
        call.db.execute(
            "insert into auth.flow_state (user_id, authentication_method, code_challenge) values (%s, %s, %s)",
            [user["id"], _METHODS[kind], form.code_challenge],
        )
    secret = new_link_secret(call.db, user["id"], _TOKEN_TYPES[kind][0], _PKCE_PREFIX if form.code_challenge else "")
    query = urlencode({"token": secret, "type": kind, "redirect_to": _landing_page(call)})
    call.db.commit()
    call.auth.send_mail(Mail(user["email"], _SUBJECTS[kind], f"{call.auth.issuer.url}/verify?{query}"))


def verify(call: Call) -> Row:
    form = call.body(Verification)
    return browser_session(call, _use_link(call, form.type, form.token_hash), "otp")


def follow_link(call: Call) -> RedirectResponse:
    kind, secret, page = call.query("type"), call.query("token"), _landing_page(call)
    uses_pkce = secret.startswith(_PKCE_PREFIX)
    try:
        with call.db.transaction():
            user_id = _use_link(call, kind, secret)
            if uses_pkce:
                return RedirectResponse(construct_redirect_uri(page, code=_issue_code(call, user_id, kind)), 303)
            fragment = browser_session(call, user_id, "otp") | {"type": kind}
            del fragment["user"]
    except AuthError as error:
        fragment = {"error": "access_denied", "error_code": error.code, "error_description": error.message}
        if uses_pkce:
            page = construct_redirect_uri(page, **fragment)
    return RedirectResponse(f"{page}#{urlencode(fragment)}", 303)


def _use_link(call: Call, kind: str, secret: str) -> uuid.UUID:
    if kind not in _TOKEN_TYPES:
        raise invalid("Invalid email verification type")
    link = find_row(
        call.db,
        """
        delete from auth.one_time_tokens
        where token_hash = %s and token_type = any(%s) and created_at > (now() at time zone 'utc') - %s
        returning user_id
        """,
        link_digest(secret),
        _TOKEN_TYPES[kind],
        LINK_LIFETIME,
    )
    if link is None:
        raise AuthError(403, "otp_expired", "Email link is invalid or has expired")
    user_id: uuid.UUID = link["user_id"]
    refuse_banned(user_by_id(call.db, user_id), 403)
    call.db.execute(
        "update auth.users set email_confirmed_at = now() where id = %s and email_confirmed_at is null", [user_id]
    )
    return user_id


def _issue_code(call: Call, user_id: uuid.UUID, kind: str) -> str:
    flow = find_row(
        call.db,
        """
        update auth.flow_state set auth_code = gen_random_uuid(), auth_code_issued_at = now()
        where id = (select id from auth.flow_state where user_id = %s and authentication_method = %s
                    order by created_at desc limit 1)
        returning auth_code
        """,
        user_id,
        _METHODS.get(kind),
    )
    if flow is None:
        raise AuthError(400, "flow_state_not_found", "No sign-in is waiting for this link")
    return str(flow["auth_code"])


def _landing_page(call: Call) -> str:
    """Links lead only to our own site."""
    page = call.query("redirect_to").partition("#")[0]
    return page if page.startswith(call.auth.site_url + "/") else call.auth.site_url
