"""A change as history keeps it.

It has one part for each list. `before` holds the old values of what was in that list, and `after` the new values of
what is in it now, so a todo that moves leaves nothing in a list whose members may not see it. Both map a key, which
kinds.py gives each thing, to its changed columns. What is only in `after` is new; what is only in `before`, removed.
"""

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

from duebook.domain.todo import Comment

Action = Literal["add", "import", "edit", "undo"]
Values = dict[str, Any]
Verb = Literal[
    "added", "imported", "completed", "cancelled", "reopened", "deleted", "restored", "changed", "moved_in",
    "moved_out", "removed", "scheduled_next", "commented", "uncommented", "made_list", "renamed_list",
    "archived_list", "unarchived_list", "deleted_list", "restored_list", "changed_settings",
    "logged_time", "unlogged_time", "planned_day", "started_timer", "stopped_timer", "saved_filter", "deleted_filter",
]  # fmt: skip


class ValueChange(Struct, array_like=True):
    """A short field's old and new value, as they are stored."""

    title: str
    field: str
    old: Any
    new: Any


class Event(Struct, omit_defaults=True):
    """One thing that a change did, and to what."""

    verb: Verb
    count: int
    titles: list[str]  # the first few
    fields: tuple[str, ...] = ()
    ids: list[str] = []  # of those first few, where they are todos
    values: list[ValueChange] = []  # of those too


class Part(Struct):
    list_id: str
    before: dict[str, Values] = {}
    after: dict[str, Values] = {}
    summary: str = ""
    outline: list[Event] | None = None  # the summary as data


class StoredPart(Part, kw_only=True):
    id: str
    place: int  # in the order of all changes
    made_at: datetime
    author_id: str
    action: Action
    undoes: str | None
    reverts: bool
    parts: int
    undone: bool
    assistant: str | None = None
    this_credential: bool = False  # the session or token that is reading made it


class Later(Struct, array_like=True):
    """A column that a later change, which still stands, altered."""

    key: str
    column: str
    change: str
    author_id: str
    list_id: str


class UndoTarget(Struct):
    parts: list[StoredPart]  # those that the caller can see; none if there is no such change
    later: list[Later] = []
    comments: list[Comment] = []  # that it made
    lists_in_use: list[str] = []  # that hold todos besides the change's own
    sections_in_use: list[tuple[str, str]] = []  # by such todos, each with its list
    precedes_irreversible_step: bool = False  # the caller has changed members or invitations since
    claiming_agents: int = 0  # how many of the caller's agents hold claims
