"""What a caller can ask for, once it is parsed. mcp_server/shared_arguments.py describes each field."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from duebook.domain.dates import DaySpec, DueSpec
from duebook.domain.todo import Priority

Status = Literal["open", "completed", "trashed", "all"]


class Filter(Struct, omit_defaults=True, gc=False):
    ids: tuple[str, ...] = ()
    query: str | None = None
    list: str | None = None
    tags: tuple[str, ...] = ()
    priority: Priority | None = None
    status: Status | None = None
    due_from: DaySpec | None = None
    due_to: DaySpec | None = None
    completed_from: DaySpec | None = None
    completed_to: DaySpec | None = None
    overdue: bool = False
    undated: bool = False
    assignee: str | None = None
    parent: str | None = None
    # For the agenda and the widget's views: bounds on the due or the deadline, and a start that has come.
    dated_from: DaySpec | None = None
    dated_to: DaySpec | None = None
    started: bool = False


class Bookmark(Struct, frozen=True, array_like=True, gc=False):
    """The sort key of the last todo of a page, when the first page was read, and the last completion it saw."""

    as_of: datetime
    closed_until: datetime
    closed: bool
    due_on: date | None
    due_at: datetime | None
    priority: Priority | None
    position: int | None


class Fields(Struct, kw_only=True, gc=False):
    """None means "not given"."""

    title: str | None = None
    list: str | None = None
    due: DueSpec | None = None
    deadline: DaySpec | None = None
    start: DaySpec | None = None
    priority: Priority | None = None
    notes: str | None = None
    repeat: str | None = None
    repeat_from: Literal["due", "completion"] | None = None
    remind: int | None = None
    minutes: int | None = None
    parent: str | None = None
    assignee: str | None = None


class NewTodo(Fields, kw_only=True):
    tags: tuple[str, ...] = ()
    subtasks: tuple[str, ...] = ()


class Edit(Fields, kw_only=True):
    id: str | None = None
    find: str | None = None
    where: Filter | None = None
    add_tags: tuple[str, ...] = ()
    remove_tags: tuple[str, ...] = ()
    append_notes: str | None = None
    shift_days: int | None = None
    status: Literal["completed", "skipped", "open"] | None = None
    clear: tuple[str, ...] = ()
