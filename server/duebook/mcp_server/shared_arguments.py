"""The arguments that several tools share: a todo's fields, and the filter.

Each has a full description, shown once, and a brief one for the tools that repeat it.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeVar, get_args

from duebook.domain import limits
from duebook.domain.dates import DaySpec, parse_day, parse_day_range, parse_due, parse_moment
from duebook.domain.errors import Refused
from duebook.domain.fields import FIELDS, PLAIN_FIELDS, Takes
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.requests import SOMEDAY, ById, Fields, Filter, NewTodo, Sort, Status
from duebook.domain.todo import IfMissed, Priority, is_id
from duebook.mcp_server.arguments import Choice, Condition, Field, Flag, Kind, Many, Parsed, Record, Text, Whole

FieldsT = TypeVar("FieldsT", bound=Fields)
Described = Mapping[str, tuple[Kind, str, str]]


def _start(text: str) -> DaySpec | str:
    return SOMEDAY if text.strip().lower() == SOMEDAY else parse_day(text)


def _new_id(text: str) -> str:
    if not (is_id(text) and text.islower()):
        raise Refused("Send ten lower-case letters.")
    return text


NAME = Text(limits.NAME_CHARACTERS)
TITLE = Text(limits.TITLE_CHARACTERS)
TODO_NAME = TITLE  # an id, or words of a title
MANY_TODOS = Many(TODO_NAME, limits.TODOS_UNDER_FILTER)
NOTES = Text(limits.NOTES_CHARACTERS, single_line=False)
TAGS = Many(NAME, limits.TAGS)
DAY = Parsed(parse_day)
PAST_DAY = Parsed(partial(parse_day, past=True))
MOMENT = Parsed(parse_moment)
MINUTES = Whole(limits.MINUTES)
SPENT = Field(Whole(limits.MINUTES, -limits.MINUTES), "Logs minutes worked, today or `on` a day; negative corrects")
_QUERY = Text(limits.TITLE_CHARACTERS, keeps_blank=True)  # white space must match nothing, not everything
_EITHER = Flag(false_matters=True)
_PRIORITY = Choice(get_args(Priority))

CURSOR = Field(Text(20_000), "The last next_cursor")
PREVIEW = Field(Flag(), "Only show what would happen")
LIST_ID = Field(Parsed(lambda text: ById(NAME.read(text, "list_id") or "")), stands_for="list")
ON = Field(PAST_DAY, "The past day it was done, like yesterday")
COMMENT = Field(NOTES, "Adds a signed, dated comment")
SORT = Field(Choice(get_args(Sort)), "Default due. plan: the list's own order")

KINDS: dict[Takes, Kind] = {
    "title": TITLE,
    "name": NAME,
    "notes": NOTES,
    "tags": TAGS,
    "priority": _PRIORITY,
    "minutes": MINUTES,
    "due": Parsed(parse_due),
    "day": DAY,
    "start": Parsed(_start),
    "moments": Many(MOMENT, limits.REMINDERS),
    "repeat": Parsed(lambda text: parse_rule(text).text),
    "repeat_from": Choice(("due", "completion")),
    "if_missed": Choice(get_args(IfMissed)),
    "day_ranges": Many(Parsed(parse_day_range), limits.SKIP_DATES),
    "todo": TODO_NAME,
    "todos": Many(TODO_NAME, limits.BLOCKERS),
    "members": Many(NAME, limits.ROTATION),
}
TODO: Described = {field.name: (KINDS[field.takes], field.about, field.brief) for field in FIELDS if field.takes}
_NEW_TODO: Described = {
    **TODO,
    "subtasks": (Many(TITLE, limits.BATCH_ITEMS), "Titles of subtasks to add", "Subtask titles"),
    "copy_of": (TODO_NAME, "Copy this todo and its subtasks, all open, dates moved as due is", "Todo to copy"),
}

_CONDITIONS: Described = {
    "ids": (
        Many(TODO_NAME, limits.BATCH_ITEMS),
        "These todos, in any status, with whole notes and comments",
        "These todos",
    ),
    "query": (_QUERY, "Words that must all be in title, notes, tags or comments", "Whole words"),
    "list": (NAME, "List name", "List"),
    "folder": (NAME, "In a list of this folder", "Folder"),
    "section": (NAME, "Section name", "Section"),
    "tags": (TAGS, "Has all these tags", "All of"),
    "without_tags": (TAGS, "Has none of these", "None of"),
    "priority": (_PRIORITY, "Has this priority", "Priority"),
    "status": (Choice(get_args(Status)), "Default: open, and completed today. all: open and completed", "Default open"),
    "due_from": (DAY, "Due on or after this day: 2031-03-14, today, -1d", "First day"),
    "due_to": (DAY, "Due on or before", "Last day"),
    "deadline_to": (DAY, "Deadline on or before", "Last day"),
    "completed_from": (
        PAST_DAY,
        "Completed on or after. Omits cancelled todos, unlike status completed alone",
        "First day",
    ),
    "completed_to": (PAST_DAY, "Completed on or before", "Last day"),
    "completed_by": (NAME, "Completed by this member, or me", "Member"),
    "overdue": (Flag(), "Due or deadline has passed", "Overdue"),
    "undated": (Flag(), "Has no due", "No due"),
    "no_deadline": (Flag(), "Has no deadline", "No deadline"),
    "someday": (Flag(), "On hold for someday", "Someday"),
    "ready": (Flag(), "Can be done now: started, not blocked or claimed, no open subtask", "Ready"),
    "blocked": (Flag(), "Waits for an open todo", "Blocked"),
    "claimed": (Flag(), "Held by an agent", "Claimed"),
    "max_minutes": (MINUTES, "Estimated at most", "At most"),
    "untouched_days": (Whole(36_500), "Not added or changed for so long", "At least"),
    "mine": (Flag(), 'For "my" todos: all but other members\'', "Not another member's"),
    "assignee": (NAME, "Assigned to this member, or me", "Assigned to"),
    "unassigned": (Flag(), "Assigned to nobody", "Unassigned"),
    "parent": (TODO_NAME, "Subtasks of this todo", "Parent todo"),
    "filter": (NAME, "Apply this saved filter too", "Saved filter"),
}
FILTER: Described = {name: (Condition(kind), full, brief) for name, (kind, full, brief) in _CONDITIONS.items()}


def in_full(described: Described) -> dict[str, Field]:
    return {name: Field(kind, full) for name, (kind, full, _) in described.items()} | {"list_id": LIST_ID}


def in_brief(described: Described, only: Collection[str] | None = None) -> dict[str, Field]:
    """Those not among `only` are still taken, but not listed."""
    fields = {
        name: Field(kind, brief if only is None or name in only else "") for name, (kind, _, brief) in described.items()
    }
    return fields | {"list_id": LIST_ID}


def with_plain_fields(request: Callable[..., FieldsT]) -> Callable[..., FieldsT]:
    def build(**given: Any) -> FieldsT:
        return request(
            plain={field.name: given.pop(field.name) for field in PLAIN_FIELDS if field.name in given}, **given
        )

    return build


def new_todo(describe: Callable[[Described], dict[str, Field]]) -> Record[NewTodo]:
    return Record(describe(_NEW_TODO) | {"new_id": Field(Parsed(_new_id))}, with_plain_fields(NewTodo))


def false_flags(sent: Mapping[str, Any]) -> list[str]:
    """They set no condition, which may surprise their sender, unless it is a client that fills in every flag."""
    if sent.keys() >= {"overdue", "undated", "ready", "mine"}:
        return []
    flags = (name for name, (kind, _, _) in _CONDITIONS.items() if name in sent and isinstance(kind, Flag))
    return [
        name for name in flags if sent.get(name) not in ("", [], {}) and _EITHER.read(sent.get(name), name) is False
    ]


class Where(Record[Filter]):
    """A filter that picks what to change, so it must not match more than was meant."""

    def given(self, sent: Any, path: str) -> dict[str, Any]:
        if (given := super().given(sent, path)) and (flags := false_flags(sent)):
            raise Refused(
                f"`{path}.{flags[0]}` is false, which sets no condition and does not mean the opposite. "
                "Leave it out to take both kinds, or pick the others by their dates, assignee or ids."
            )
        return given


def where_argument(listed: Collection[str]) -> Field:
    """It takes every condition. To save tokens, its schema repeats only those that its tool commonly needs."""
    ids = Field(Condition(MANY_TODOS), "These todos" if "ids" in listed else "")
    return Field(Where(in_brief(FILTER, listed) | {"ids": ids}, Filter, optional=True), "Any filter of list_todos")
