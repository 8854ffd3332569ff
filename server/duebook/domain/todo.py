"""A todo, its comments and its list as they are stored. Field names are the column names."""

import os
from datetime import date, datetime, time
from decimal import Decimal
from string import ascii_lowercase
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

Priority = Literal["high", "medium", "low"]
IfMissed = Literal["skip", "keep"]
DayRange = tuple[date, date]  # its first and last day
Role = Literal["owner", "editor", "viewer"]

INBOX = "Inbox"
# Of a list's fields, those that only its owner changes, and those that each member has for themselves.
OWNERS_FIELDS, PERSONAL_FIELDS = ("name", "archived", "deleted_at", "start", "someday"), ("muted", "folder")

# Letters only: mixed with digits, an id costs a model a third more tokens.
_ID_SYMBOLS = (ascii_lowercase.encode() * 10)[:256]


def is_id(text: str) -> bool:
    """Whether it has the shape of one. So does a word of ten letters."""
    return len(text) == 10 and text.isascii() and text.isalpha()


def new_id() -> str:
    return os.urandom(10).translate(_ID_SYMBOLS).decode()


class Series(Struct, frozen=True, omit_defaults=True):
    """Where a repeating todo stands in its series, which moving the todo does not change."""

    first: date  # the rule counts from here
    scheduled: date  # the date that this occurrence was first scheduled for
    number: int = 1  # its place in the series, for COUNT
    at: time | None = None  # the series' time of day on the clocks of `zone`; of several, this occurrence's
    zone: str | None = None  # None for all-day series, and read as UTC while the user has no zone
    former_zones: tuple[str, ...] = ()  # the last few, by which a device that was offline may still go
    ahead: int = 0  # days that a subtask's own repeat has taken it past its parent's occurrence
    last_done: date | None = None  # when the occurrence before this one was done


class Todo(Struct, omit_defaults=True, gc=False):
    """Each field has a row in fields.py."""

    id: str
    list_id: str
    title: str
    notes: str | None = None
    tags: tuple[str, ...] = ()
    priority: Priority | None = None
    minutes: int | None = None

    due_on: date | None = None  # a todo has a day or an instant, never both
    due_at: datetime | None = None
    deadline: date | None = None
    start: date | None = None
    someday: bool = False  # instead of `start`
    # Days that `shift_days` has moved each date, which the next occurrence does not inherit.
    # `keep_pause` also uses `start_shift`, to mark a start as a pause.
    due_shift: int = 0
    start_shift: int = 0
    # The user who entered the time before they had a zone: it keeps its clock reading when they get one.
    floating_for: str | None = None

    remind: int | None = None
    remind_at: tuple[datetime, ...] = ()
    remind_at_floating_for: str | None = None  # as `floating_for`
    remind_at_exact: tuple[datetime, ...] = ()  # while they float, those that were given as an instant and do not
    notify: tuple[str, ...] = ()  # users who are reminded besides the usual one
    notify_everyone: bool = False
    snoozes: dict[str, datetime] | None = None  # by user. Copies of the todo share it, so replace it whole

    repeat: str | None = None
    repeat_from_completion: bool = False
    series: Series | None = None
    if_missed: IfMissed | None = None  # None leaves it to the rule's frequency
    skip_dates: tuple[DayRange, ...] = ()
    excused: tuple[DayRange, ...] = ()  # days on which the series was paused; domain/edits/pauses.py keeps them
    streak: int = 0  # how many occurrences in a row before this one were done on their day
    # The occurrence that completing this one made, and a hash that tells whether it was touched since.
    next_id: str | None = None
    next_digest: str | None = None

    parent_id: str | None = None
    section: str | None = None
    position: int | None = None  # the order added; the database gives it
    rank: Decimal | None = None  # its own place, once that is no longer its `position`
    blocked_by: tuple[str, ...] = ()

    assignee_id: str | None = None
    rotation: tuple[str, ...] = ()  # users who take turns
    turn: int = 0  # whose it is, as an index of `rotation`, though the assignee may be a stand-in
    claimed_by: str | None = None  # an agent's label
    claimed_user: str | None = None
    claimed_until: datetime | None = None
    lapsed_claim: str | None = None  # a hash of the agent whose claim had run out when this one was made

    added_by: str | None = None  # None when a completion made it
    began_by: str | None = None  # who began the series, when a completion made it
    added_at: datetime | None = None
    source_id: str | None = None  # its id in the app that it was imported from
    completed_at: datetime | None = None
    completed_by: str | None = None  # None where that is not known, as after an import
    cancelled: bool = False  # only with `completed_at`
    trashed_at: datetime | None = None
    comment_count: int = 0  # the database counts them
    spent: int | None = None  # the sum of its time entries, if it has any; the database keeps it

    @property
    def is_open(self) -> bool:
        return self.completed_at is None and self.trashed_at is None

    @property
    def order(self) -> Decimal | None:
        """Its place among its siblings. None until it is saved, which puts it last."""
        return self.rank if self.rank is not None or self.position is None else Decimal(self.position)

    @property
    def owner_id(self) -> str | None:
        """Who added it, or began its series."""
        return self.added_by or self.began_by

    def claim_at(self, now: datetime) -> str | None:
        return self.claimed_by if self.claimed_until and self.claimed_until > now else None

    def due_day(self, zone: ZoneInfo) -> date | None:
        return self.due_at.astimezone(zone).date() if self.due_at else self.due_on


class Comment(Struct, omit_defaults=True, gc=False):
    id: str
    todo_id: str
    text: str
    author_id: str | None  # None once that account is deleted
    made_at: datetime
    imported: bool = False
    # With these it is a time entry: its text describes the work, and it does not count as a comment.
    minutes: int | None = None
    day: date | None = None


class Member(Struct, gc=False):
    user_id: str
    name: str
    role: Role


class TodoList(Struct, gc=False):
    """A list as one member sees it."""

    id: str
    name: str
    role: Role = "owner"
    inbox: bool = False
    archived: bool = False
    deleted_at: datetime | None = None
    sections: tuple[str, ...] = ()  # in order
    notes: str | None = None  # only where they were asked for
    start: date | None = None
    someday: bool = False  # instead of `start`
    muted: bool = False
    folder: str | None = None
    members: tuple[Member, ...] = ()  # empty unless it is shared
    former_members: dict[str, str] = {}  # their names, by user id
    open: int = 0  # its open todos, which the database counts
    done: int = 0
    revision: int = 0  # rises with every change to it, its todos or its members

    def is_on_hold(self, today: date) -> bool:
        return self.someday or (self.start or today) > today
