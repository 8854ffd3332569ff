"""What a signed-in user can do to their own account."""

from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb
from pydantic import BaseModel

from duebook.local.auth.errors import AuthError, invalid
from duebook.local.auth.passwords import hash_new_password, is_password_of
from duebook.local.auth.request import AuthRequest, user_by_id
from duebook.local.auth.rows import Row, one_row
from duebook.local.auth.sessions import user_json

# Whoever has just followed an emailed link need not know the old password.
_BY_EMAIL = ("otp", "magiclink", "recovery")
_SESSIONS_IN_SCOPE = {"global": "%s::uuid is not null", "local": "id = %s", "others": "id <> %s"}


class UserChanges(BaseModel):
    password: str | None = None
    current_password: str | None = None
    data: dict[str, Any] | None = None
    # A change of address is refused, not ignored.
    email: None = None


def get_user(call: AuthRequest) -> Row:
    user, _ = call.signed_in()
    return user_json(user)


def update_user(call: AuthRequest) -> Row:
    user, session_id = call.signed_in()
    changes = call.body(UserChanges)
    if changes.password is not None:
        _change_password(call, user, session_id, changes.password, changes.current_password)
    call.db.execute(
        "update auth.users set raw_user_meta_data = raw_user_meta_data || %s, updated_at = now() where id = %s",
        [Jsonb(changes.data or {}), user["id"]],
    )
    return user_json(user_by_id(call.db, user["id"]))


def _change_password(call: AuthRequest, user: Row, session_id: UUID, password: str, current: str | None) -> None:
    password_hash = hash_new_password(password)
    sign_in = one_row(call.db, "select * from auth.mfa_amr_claims where session_id = %s", session_id)
    if user["encrypted_password"] and sign_in["authentication_method"] not in _BY_EMAIL:
        message = "Current password required when setting new password."
        if not current:
            raise AuthError(400, "current_password_required", message)
        if not is_password_of(call.auth, user, current):
            raise AuthError(400, "current_password_invalid", message)
    if is_password_of(call.auth, user, password):
        raise AuthError(422, "same_password", "New password should be different from the old password.")
    call.db.execute("update auth.users set encrypted_password = %s where id = %s", [password_hash, user["id"]])
    call.db.execute("delete from auth.one_time_tokens where user_id = %s", [user["id"]])
    _end_sessions(call, user, session_id, "others")


def log_out(call: AuthRequest) -> None:
    user, session_id = call.signed_in()
    scope = call.query("scope") or "global"
    if scope not in _SESSIONS_IN_SCOPE:
        raise invalid("Unsupported logout scope")
    _end_sessions(call, user, session_id, scope)


def _end_sessions(call: AuthRequest, user: Row, session_id: UUID, scope: str) -> None:
    # The session of stdio and the command line rests on the data folder, not on any sign-in.
    call.db.execute(
        f"delete from auth.sessions where user_id = %s and tag is null and {_SESSIONS_IN_SCOPE[scope]}",
        [user["id"], session_id],
    )
