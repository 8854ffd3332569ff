"""Emails with a link and a code: asking for one at /otp and /recover, and using either at /verify."""

import secrets
import uuid
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from psycopg.types.json import Jsonb
from pydantic import BaseModel

from duebook.domain.text import sha256_hex
from duebook.local.auth.errors import AuthError, invalid
from duebook.local.auth.issuing import new_link_secret
from duebook.local.auth.request import AuthRequest, Email, Mail, find_user, refuse_banned, user_by_id
from duebook.local.auth.rows import Row, find_row, one_row
from duebook.local.auth.sessions import browser_session

LINK_LIFETIME = timedelta(hours=1)
CODE_DIGITS = 8
_SUBJECTS = {"signup": "Confirm your address", "magiclink": "Sign in to Duebook", "recovery": "Choose a new password"}
_TOKEN_TYPES = {
    "signup": ["confirmation_token"],
    "magiclink": ["recovery_token"],
    "recovery": ["recovery_token"],
    "email": ["confirmation_token", "recovery_token"],
}


class LinkRequest(BaseModel):
    email: Email
    data: dict[str, Any] | None = None


class SignInLinkRequest(LinkRequest):
    create_user: bool = True


class Verification(BaseModel):
    type: str
    token_hash: str = ""
    email: Email | None = None
    token: str = ""


def new_user(call: AuthRequest, form: LinkRequest, password_hash: str | None) -> tuple[Row, bool]:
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


def ask_for_sign_in_link(call: AuthRequest) -> Row:
    form = call.body(SignInLinkRequest)
    if not form.create_user and find_user(call.db, "email", form.email) is None:
        raise AuthError(422, "otp_disabled", "Signups not allowed for otp")
    user, _ = new_user(call, form, password_hash=None)
    send_link(call, user, "magiclink" if user["email_confirmed_at"] else "signup")
    return {}


def ask_for_recovery_link(call: AuthRequest) -> Row:
    form = call.body(LinkRequest)
    if user := find_user(call.db, "email", form.email):
        send_link(call, user, "recovery")
    return {}


def send_link(call: AuthRequest, user: Row, kind: str) -> None:
    """What Auth sends with the templates in web/static/emails."""
    if not call.auth.allows_attempt("mail", user["email"]):
        raise AuthError(429, "over_email_send_rate_limit", "Too many emails were sent to this address")
    token_type, code = _TOKEN_TYPES[kind][0], f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
    secret = new_link_secret(call.db, user["id"], token_type)
    # Auth derives the link from the code. Here the link is a secret apart, as guesses at it name no address to limit.
    call.db.execute(f"update auth.users set {token_type} = %s where id = %s", [sha256_hex(code), user["id"]])
    call.db.commit()
    query = urlencode({"token_hash": secret, "type": kind, "email": user["email"]})
    call.auth.send_mail(Mail(user["email"], _SUBJECTS[kind], f"{call.auth.site_url}/auth/confirm?{query}", code))


def verify(call: AuthRequest) -> Row:
    form = call.body(Verification)
    if form.type not in _TOKEN_TYPES:
        raise invalid("Invalid email verification type")
    if form.email and not call.auth.allows_attempt("code", form.email):
        raise AuthError(429, "over_request_rate_limit", "Request rate limit reached")
    used = find_row(
        call.db,
        """
        delete from auth.one_time_tokens t using auth.users u
        where u.id = t.user_id and token_type = any(%s) and t.created_at > (now() at time zone 'utc') - %s
          and (token_hash = %s or u.email = %s
               and %s = case token_type when 'recovery_token' then recovery_token else confirmation_token end)
        returning user_id
        """,
        _TOKEN_TYPES[form.type],
        LINK_LIFETIME,
        sha256_hex(form.token_hash),
        form.email,
        sha256_hex(form.token),
    )
    if used is None:
        raise AuthError(403, "otp_expired", "Email link is invalid or has expired")
    user_id = used["user_id"]
    refuse_banned(user_by_id(call.db, user_id), 403)
    call.db.execute(
        "update auth.users set email_confirmed_at = now() where id = %s and email_confirmed_at is null", [user_id]
    )
    call.db.execute("delete from auth.one_time_tokens where user_id = %s", [user_id])
    return browser_session(call, user_id, "otp")
