"""What a caller can ask for, once it is parsed. fields.py describes a todo's fields."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, Final, Literal

from msgspec import Struct

from duebook.domain.dates import DaySpec, DueSpec
from duebook.domain.todo import IfMissed, Priority

Status = Literal["open", "completed", "trashed", "all"]
NewStatus = Literal["completed", "skipped", "cancelled", "open", "trashed", "restored"]
TimerAction = Literal["start", "stop", "discard"]
Grouping = Literal["list", "member", "tag", "day"]
Sort = Literal["due", "plan", "newest"]

SOMEDAY: Final = "someday"
TOP: Final = "top"
EVERYONE: Final = "everyone"


class ById(Struct, frozen=True):
    id: str


# Assistants name a list, which may make it. The app gives its id, so a rename cannot send a todo elsewhere.
ListRef = str | ById


class Filter(Struct, frozen=True, omit_defaults=True, gc=False):
    ids: tuple[str, ...] = ()
    query: str | None = None
    list: ListRef | None = None
    folder: str | None = None
    section: str | None = None
    tags: tuple[str, ...] = ()
    without_tags: tuple[str, ...] = ()
    priority: Priority | None = None
    status: Status | None = None
    due_from: DaySpec | None = None
    due_to: DaySpec | None = None
    deadline_to: DaySpec | None = None
    completed_from: DaySpec | None = None
    completed_to: DaySpec | None = None
    overdue: bool = False
    undated: bool = False
    ready: bool = False
    blocked: bool = False
    claimed: bool = False
    max_minutes: int | None = None
    untouched_days: int | None = None
    assignee: str | None = None
    mine: bool = False  # it is no other member's
    unassigned: bool = False
    parent: str | None = None
    someday: bool = False
    no_deadline: bool = False
    completed_by: str | None = None
    filter: str | None = None  # a saved one's name, until a service has put its conditions here
    # The rest are Duebook's own. For the agenda and the app's views: bounds on the due or the deadline, where a start
    # today counts too; and not waiting for a start, unless the deadline has passed.
    dated_from: DaySpec | None = None
    dated_to: DaySpec | None = None
    started: bool = False
    starts_later: bool = False  # what `started` leaves out, but for someday
    only_deadline: bool = False  # `due_from` and `due_to` hold the deadline, and not the due
    repeating: bool = False
    with_archived: bool = False
    writable: bool = False
    not_scheduled_ahead: bool = False
    claimed_by: str | None = None  # one of the caller's agents
    zoned: bool = False  # what a change of the caller's zone may move
    assignees: tuple[str, ...] = ()  # the users whom `assignee` names
    completers: tuple[str, ...] = ()  # and those whom `completed_by` names
    lapsed_claim: str | None = None  # one of the caller's agents, who held it before its present claim

    @property
    def by_completion(self) -> bool:
        return (self.completed_from, self.completed_to, self.completed_by) != (None, None, None)


class Bookmark(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """When the first page was read and the last completion that it saw; then the last todo's key in the page's sort."""

    as_of: datetime
    closed_until: datetime
    position: int | None
    closed_at: datetime | None = None
    due_on: date | None = None
    due_at: datetime | None = None
    priority: Priority | None = None
    added_at: datetime | None = None
    place: tuple[str, tuple[Decimal, ...]] | None = None


class Fields(Struct, kw_only=True, gc=False):
    """None and empty mean "not given". Todos are named by id or title until a service has looked them up."""

    title: str | None = None
    list: ListRef | None = None
    due: DueSpec | None = None
    deadline: DaySpec | None = None
    start: DaySpec | Literal["someday"] | None = None
    notes: str | None = None
    repeat: str | None = None
    repeat_from: Literal["due", "completion"] | None = None
    if_missed: IfMissed | None = None
    skip_dates: tuple[tuple[DaySpec, DaySpec], ...] = ()
    remind_at: tuple[DueSpec, ...] = ()
    notify: tuple[str, ...] = ()
    parent: str | None = None
    assignee: str | None = None
    rotate: tuple[str, ...] = ()
    section: str | None = None
    after: str | None = None
    blocked_by: tuple[str, ...] = ()
    plain: dict[str, object] = {}  # the plain fields, by name


class NewTodo(Fields, kw_only=True):
    tags: tuple[str, ...] = ()
    subtasks: tuple[str, ...] = ()
    copy_of: str | None = None
    skip_existing: bool = False  # an open todo with its title, in the same place, stands for it
    new_id: str | None = None  # chosen by the app, which may act on the todo before it has an answer


class Edit(Fields, kw_only=True):
    id: str | None = None
    find: str | None = None
    where: Filter | None = None
    add_tags: tuple[str, ...] = ()
    remove_tags: tuple[str, ...] = ()
    append_notes: str | None = None
    add_subtasks: tuple[NewTodo, ...] = ()  # so that one Save in the app is one change
    shift_days: int | None = None
    shift_deadline: int | None = None
    series: bool = False
    snooze: DueSpec | None = None
    leave_notify: bool = False
    status: NewStatus | None = None
    on: DaySpec | None = None
    through: datetime | None = None  # a tick settles no time of the series after this one
    from_reminder: bool = False  # `through` is then the time that rang, and not that of the tap
    comment: str | None = None
    spent: int | None = None
    timer: TimerAction | None = None
    clear: tuple[str, ...] = ()
    was: dict[str, Any] | None = None  # fields as the app last showed them, which must still be so


class ListEdit(Struct, kw_only=True):
    list: ListRef | None = None
    name: str | None = None
    archived: bool | None = None
    cancel_todos: bool = False  # these two are for the open todos of a list that is being archived
    move_todos_to: ListRef | None = None
    notes: str | None = None
    append_notes: str | None = None
    start: DaySpec | Literal["someday"] | None = None
    folder: str | None = None
    muted: bool | None = None
    copy_of: ListRef | None = None
    clear: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()  # to put first, in this order
    rename_section: tuple[str, ...] = ()  # the old name and the new
    remove_sections: tuple[str, ...] = ()
