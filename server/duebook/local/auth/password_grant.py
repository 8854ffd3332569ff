"""POST /signup and POST /token: the ways in which a browser gets a session."""

import uuid
from datetime import UTC, datetime

from pydantic import BaseModel

from duebook.local.auth.email_links import LinkRequest, new_user, send_link
from duebook.local.auth.errors import AuthError
from duebook.local.auth.passwords import hash_new_password, is_password_of
from duebook.local.auth.request import AuthRequest, find_user, refuse_banned, user_by_id
from duebook.local.auth.rows import Row
from duebook.local.auth.sessions import browser_session, next_tokens, session_of, user_json


class SignUp(LinkRequest):
    password: str


class PasswordGrant(BaseModel):
    email: str
    password: str


class RefreshGrant(BaseModel):
    refresh_token: str


def sign_up(call: AuthRequest) -> Row:
    form = call.body(SignUp)
    password_hash = hash_new_password(form.password)
    user, is_new = new_user(call, form, password_hash)
    if not user["email_confirmed_at"]:
        send_link(call, user, "signup")
    return user_json(user if is_new else user | _decoy_user(form))


def _decoy_user(form: SignUp) -> Row:
    """Keeps the answer from telling a stranger anything about the account."""
    now = datetime.now(UTC)
    never = {"email_confirmed_at": None, "last_sign_in_at": None}
    return never | {"id": uuid.uuid4(), "created_at": now, "updated_at": now, "raw_user_meta_data": form.data or {}}


def token(call: AuthRequest) -> Row:
    match call.query("grant_type"):
        case "password":
            return _password_grant(call, call.body(PasswordGrant))
        case "refresh_token":
            return _refresh_grant(call, call.body(RefreshGrant))
    raise AuthError(400, "invalid_credentials", "unsupported_grant_type")


def _password_grant(call: AuthRequest, grant: PasswordGrant) -> Row:
    user = find_user(call.db, "email", grant.email.lower())
    if user is None or not is_password_of(call.auth, user, grant.password):
        raise AuthError(400, "invalid_credentials", "Invalid login credentials")
    refuse_banned(user, 400)
    if not user["email_confirmed_at"]:
        raise AuthError(400, "email_not_confirmed", "Email not confirmed")
    return browser_session(call, user["id"], "password")


def _refresh_grant(call: AuthRequest, grant: RefreshGrant) -> Row:
    session = session_of(call.db, grant.refresh_token, client_id=None)
    tokens = next_tokens(call.db, call.auth.issuer, session["id"], grant.refresh_token)
    return tokens | {"user": user_json(user_by_id(call.db, session["user_id"]))}
