"""Accounts and sessions for whoever can reach the data folder: no password and no HTTP."""

import re

from duebook.domain.caller import AssistantCaller
from duebook.domain.errors import Refused
from duebook.local.auth.rows import Connection, find_row, one_row

_ADDRESS = re.compile(r"[a-z0-9.!#$%&'*+/=?^_`{|}~-]+@[a-z0-9-]+(\.[a-z0-9-]+)*")


def checked_email(email: str) -> str:
    """The address as Auth stores it."""
    address = email.lower()
    if len(address) > 255 or not _ADDRESS.fullmatch(address):
        raise Refused(f"{email[:80]!r} is not an email address.")
    return address


def has_account(db: Connection, email: str) -> bool:
    return find_row(db, "select id from auth.users where email = %s", checked_email(email)) is not None


def ensure_account(db: Connection, email: str) -> str:
    """The id of a confirmed account with this address, which has no password if it is new."""
    with db.transaction():
        # Anybody can leave an unconfirmed sign-up behind. Its password must not open the account.
        user = one_row(
            db,
            """
            insert into auth.users as known (email, email_confirmed_at) values (%s, now())
            on conflict (email) do update set
                encrypted_password = case when known.email_confirmed_at is not null then known.encrypted_password end,
                email_confirmed_at = coalesce(known.email_confirmed_at, now())
            returning id
            """,
            checked_email(email),
        )
    return str(user["id"])


def local_caller(db: Connection, email: str) -> AssistantCaller:
    """The account's session for stdio and the command line. They share one, so that rows do not pile up."""
    with db.transaction():
        # This locks the user's row, so two processes cannot both find no session.
        user_id = ensure_account(db, email)
        session = find_row(db, "select id from auth.sessions where user_id = %s and tag = 'local'", user_id)
        session = session or one_row(
            db, "insert into auth.sessions (user_id, tag) values (%s, 'local') returning id", user_id
        )
    return AssistantCaller(user_id, str(session["id"]))
