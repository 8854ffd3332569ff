"""Every error that Duebook raises on purpose, by who can mend it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

# Messages are written for a model. The app goes by the code, and words it for a person in their language.
ErrorCode = Literal[
    "refused",
    "limit",
    "bad_date",
    "bad_repeat",
    "list_gone",
    "list_name_taken",
    "todo_gone",
    "in_trash",
    "parent_completed",
    "view_only",
    "owner_only",
    "not_member",
    "cycle",
    "too_deep",
    "changed_since",
    "change_gone",
    "undo_conflict",
    "undo_out_of_reach",
    "undo_not_author",
    "other_account",
    "invitation_unusable",
    "unavailable",
    "outcome_unknown",
]
LimitName = Literal[
    "characters", "items", "matches", "notes", "tags", "reminders", "comments", "sections", "lists", "todos", "bytes"
]


class DuebookError(Exception):
    """The message is safe to show to whoever made the request."""

    kind: ErrorCode = "refused"

    def __init__(self, message: str = "", kind: ErrorCode | None = None, **details: object) -> None:
        super().__init__(message)
        self.kind, self.details = kind or self.kind, details


class Refused(DuebookError):
    """The user or their assistant can mend this; nothing was changed."""


class BadDate(Refused):
    """Whoever sent it may first need to know today's date."""

    kind = "bad_date"


class BadRepeat(Refused):
    kind = "bad_repeat"


class SessionEnded(DuebookError):
    """The token is bad or its session is over: sign in again."""


class Unavailable(DuebookError):
    """Postgres or Auth did not answer in time: try again."""

    kind = "unavailable"


class SetupError(DuebookError):
    """The operator can mend this."""


def over_limit(limit: LimitName, most: int, message: str) -> Refused:
    return Refused(message, "limit", limit=limit, most=most)


@contextmanager
def about_item(batch: str, index: int, size: int) -> Iterator[None]:
    """Make a refusal say which item of a batch it is about."""
    try:
        yield
    except Refused as refusal:
        if size > 1:
            refusal.args = (f"Nothing was changed, because of {batch}[{index}]: {refusal}",)
        raise
