"""Starting and refreshing the sessions of browsers and OAuth clients."""

import secrets
import time
from datetime import timedelta
from uuid import UUID

from duebook.local.auth.errors import AuthError, OAuthError
from duebook.local.auth.issuing import Issuer, new_session
from duebook.local.auth.request import AuthRequest, refuse_banned, user_by_id
from duebook.local.auth.rows import Connection, Row, find_row, one_row

# Clients may refresh twice within seconds.
REUSE_INTERVAL = timedelta(seconds=10)


def browser_session(call: AuthRequest, user_id: UUID, method: str) -> Row:
    tokens = first_tokens(call.db, call.auth.issuer, new_session(call.db, user_id, method), method)
    return tokens | {"user": user_json(user_by_id(call.db, user_id))}


def first_tokens(db: Connection, issuer: Issuer, session_id: UUID, method: str) -> Row:
    return _tokens(db, issuer, session_id, method, _new_refresh_token(db, session_id, parent=None))


def session_of(db: Connection, refresh_token: str, client_id: UUID | None) -> Row:
    """The live session that this client may refresh with this token, locked."""
    session = find_row(
        db,
        """
        select *, not_after < now() as expired from auth.sessions
        where id = (select session_id from auth.refresh_tokens where token = %s) for no key update
        """,
        refresh_token,
    )
    if session is None:
        raise AuthError(400, "refresh_token_not_found", "Invalid Refresh Token: Refresh Token Not Found")
    refuse_banned(user_by_id(db, session["user_id"]), 400)
    if session["expired"]:
        raise AuthError(400, "session_expired", "Invalid Refresh Token: Session Expired")
    if session["oauth_client_id"] != client_id:
        raise OAuthError("invalid_client", "The refresh token belongs to another client")
    return session


def next_tokens(db: Connection, issuer: Issuer, session_id: UUID, refresh_token: str) -> Row:
    # A client that never got our last answer is given the same token again.
    unclaimed = find_row(
        db,
        "select token from auth.refresh_tokens where session_id = %s and parent = %s and not revoked limit 1",
        session_id,
        refresh_token,
    )
    successor = unclaimed["token"] if unclaimed else _rotate(db, session_id, refresh_token)
    return _tokens(db, issuer, session_id, "token_refresh", successor)


def user_json(user: Row) -> Row:
    times = {name: user[name] for name in ("email_confirmed_at", "last_sign_in_at", "created_at", "updated_at")}
    return {
        **{name: user[name] for name in ("id", "aud", "role", "email", "is_anonymous")},
        **{name: moment for name, moment in times.items() if moment},
        "phone": "",
        "app_metadata": user["raw_app_meta_data"],
        "user_metadata": user["raw_user_meta_data"],
    }


def _rotate(db: Connection, session_id: UUID, refresh_token: str) -> str:
    replayed = "select revoked and updated_at < now() - %s as replayed from auth.refresh_tokens where token = %s"
    if one_row(db, replayed, REUSE_INTERVAL, refresh_token)["replayed"]:
        # Two parties hold this session's tokens, and either may be a thief.
        db.execute(
            "update auth.refresh_tokens set revoked = true, updated_at = 'epoch' where session_id = %s", [session_id]
        )
        db.commit()
        raise AuthError(400, "refresh_token_already_used", "Invalid Refresh Token: Already Used")
    db.execute(
        "update auth.refresh_tokens set revoked = true, updated_at = now() where token = %s and not revoked",
        [refresh_token],
    )
    return _new_refresh_token(db, session_id, parent=refresh_token)


def _new_refresh_token(db: Connection, session_id: UUID, parent: str | None) -> str:
    token = secrets.token_urlsafe(24)
    db.execute(
        "insert into auth.refresh_tokens (token, parent, session_id) values (%s, %s, %s)", [token, parent, session_id]
    )
    return token


def _tokens(db: Connection, issuer: Issuer, session_id: UUID, method: str, refresh_token: str) -> Row:
    return {
        "access_token": issuer.access_token(db, session_id, method),
        "token_type": "bearer",
        "expires_in": issuer.token_seconds,
        "expires_at": int(time.time()) + issuer.token_seconds,
        "refresh_token": refresh_token,
    }
