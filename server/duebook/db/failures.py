"""Turns the database's failures into errors that are safe to show."""

from duebook.domain import limits
from duebook.domain.errors import DuebookError, Refused, SessionEnded, Unavailable
from duebook.domain.messages import templates
from duebook.logs import log

SCHEMA_MISMATCH_CODES = ("DB503", "42883", "3F000")  # an earlier schema lacks the function that checks

_TRY_AGAIN = "Duebook is unavailable for a moment, and nothing was changed. Try again in a few seconds."
_OUTCOME_UNKNOWN = (
    "Duebook lost its database while saving, so the change may or may not have been made. "
    "Look at list_changes before you try again."
)
_DISK_FULL = (
    "The disk that holds Duebook's database is full, so nothing was changed. Whoever runs it must free some space."
)


class Conflict(Unavailable):
    """Another change holds the same lists, or got there first. Nothing was changed, and starting again will do."""

    def __init__(self) -> None:
        super().__init__(
            "Another change is still using that list, and nothing was changed. Try again in a few seconds."
        )


def busy(cause: str) -> Unavailable:
    """No connection could be had, so nothing was even sent."""
    log.warning("database_failed", kind="no connection", cause=cause)
    return Unavailable(_TRY_AGAIN)


class ConnectionLost(Unavailable):
    def __init__(self, *, committing: bool) -> None:
        super().__init__(*((_OUTCOME_UNKNOWN, "outcome_unknown") if committing else (_TRY_AGAIN,)))


class SchemaMismatch(Unavailable):
    """The database's schema is ahead of this server's, or behind it."""


def refused_statement(sqlstate: str, message: str) -> DuebookError:
    """Postgres refused a statement, so its transaction changed nothing. Codes that start with DB are ours."""
    match sqlstate:
        case "DB401":
            return SessionEnded(message)
        case "DB409" | "40P01":
            return Conflict()
        case "DB422":
            return Refused.of(message) if message in templates("en") else Refused(message)
        case "DB507" if message == "todos":
            return Refused.of("todo_quota", most=limits.TODOS_PER_USER)
        case "DB507":
            return Refused.of("storage_quota", megabytes=limits.BYTES_PER_USER // 10**6)
    # Postgres's own messages can quote users' text, so only their code is logged.
    log.warning("database_failed", kind="statement refused", cause=sqlstate)
    if sqlstate in SCHEMA_MISMATCH_CODES:
        return SchemaMismatch("Duebook is being upgraded, and nothing was changed. Try again in a few seconds.")
    if sqlstate == "42501":
        return Refused("You do not have the right to do that, and nothing was changed.")
    if sqlstate == "53100":
        return Unavailable(_DISK_FULL)
    # Bad data, a broken constraint or a value too large: the same call would fail again.
    if sqlstate.startswith(("22", "23", "54")):
        return Refused(
            "A value in the request cannot be used, and nothing was changed. Check its dates and its cursor."
        )
    return Unavailable(_TRY_AGAIN)
