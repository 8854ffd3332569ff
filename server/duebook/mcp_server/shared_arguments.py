"""The arguments that several tools share: a todo's fields, and the filter.

Each has a full description, shown once, and a brief one for the tools that repeat it.
"""

from collections.abc import Mapping
from typing import get_args

from duebook.domain import limits
from duebook.domain.dates import parse_day, parse_due
from duebook.domain.errors import Refused
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.requests import Filter, Status
from duebook.domain.text import one_line
from duebook.domain.todo import Priority
from duebook.mcp_server.arguments import Choice, Condition, Field, Flag, Kind, Many, Parsed, Record, Text, Whole

Described = Mapping[str, tuple[Kind, str, str]]


def _id(text: str) -> str:
    if text.startswith("<") or not text.strip():
        raise Refused("Send the id as a string, just as a reply gave it.")
    return one_line(text).lower()


ID = Parsed(_id, 100)
_ID_OR_TITLE = Parsed(_id, limits.TITLE_CHARACTERS)
IDS = Many(ID, limits.BATCH_ITEMS)
NAME = Text(limits.NAME_CHARACTERS)
TITLE = Text(limits.TITLE_CHARACTERS)
NOTES = Text(limits.NOTES_CHARACTERS, single_line=False)
TAGS = Many(NAME, limits.TAGS)
DAY = Parsed(parse_day)
_QUERY = Text(limits.TITLE_CHARACTERS, keeps_blank=True)  # white space must match nothing, not everything
_PRIORITY = Choice(get_args(Priority))
_MINUTES = Whole(limits.MINUTES)

CURSOR = Field(Text(20_000), "next_cursor of the last page")
PREVIEW = Field(Flag(), "Only show what would happen")

TODO: Described = {
    "title": (TITLE, "One line, without the date", "Title"),
    "list": (NAME, "List name, default Inbox. A new name makes the list", "List name"),
    "due": (
        Parsed(parse_due),
        "When to do it, in the user's zone: 2031-03-14, 2031-03-14T09:00, today, tomorrow, +3d, +2w, tomorrowT09:00. "
        "Work out weekdays, months and hours from today's date",
        "Day or local time",
    ),
    "deadline": (DAY, "Hard last day; rescheduling never moves it", "Hard last day"),
    "start": (DAY, "Hide from the agenda until this day; it moves with a repeat", "Hide until this day"),
    "priority": (_PRIORITY, "Only if the user implies one", "Priority"),
    "tags": (TAGS, "Tags, without #", "Tags"),
    "notes": (NOTES, "Details", "Details"),
    "repeat": (
        Parsed(lambda text: parse_rule(text).text),
        "RRULE, like FREQ=WEEKLY;BYDAY=MO or FREQ=MONTHLY;INTERVAL=3. Without due, starts on its first date; "
        "add BYHOUR=9 for a time",
        "RRULE",
    ),
    "repeat_from": (
        Choice(("due", "completion")),
        "completion: next one counts from the day it is done",
        "What the repeat counts from",
    ),
    "remind": (
        _MINUTES,
        "Calendar alarm, minutes before due. A timed todo rings when due anyway",
        "Alarm, minutes before due",
    ),
    "minutes": (_MINUTES, "Estimated effort", "Effort"),
    "parent": (_ID_OR_TITLE, "Makes it a subtask: the parent's id, or words of its title", "Parent's id or title"),
    "assignee": (NAME, "List member's name, or me", "Member's name, or me"),
    "subtasks": (Many(TITLE, limits.BATCH_ITEMS), "Titles of subtasks to add under it", "Subtask titles"),
}

_CONDITIONS: Described = {
    "ids": (IDS, "These todos, in any status, with whole notes", "These todos"),
    "query": (_QUERY, "Words that must all be in title, notes or tags", "Words in title, notes or tags"),
    "list": (NAME, "List name", "List name"),
    "tags": (TAGS, "Has all these tags", "All these tags"),
    "priority": (_PRIORITY, "Has this priority", "Priority"),
    "status": (Choice(get_args(Status)), "Default: open, and completed today. all: open and completed", "Default open"),
    "due_from": (DAY, "Due on or after this day: 2031-03-14, today, +3d, -1d", "First due day"),
    "due_to": (DAY, "Due on or before", "Last due day"),
    "completed_from": (DAY, "Completed on or after this day", "First completion day"),
    "completed_to": (DAY, "Completed on or before", "Last completion day"),
    "overdue": (Flag(), "Due or deadline has passed", "Only overdue"),
    "undated": (Flag(), "Has no due", "Has no due"),
    "assignee": (NAME, "Member's name, or me", "Member's name, or me"),
    "parent": (ID, "Subtasks of this id", "Subtasks of this id"),
}
FILTER: Described = {name: (Condition(kind), full, brief) for name, (kind, full, brief) in _CONDITIONS.items()}


def in_full(described: Described, required: str = "") -> dict[str, Field]:
    return {name: Field(kind, full, name == required) for name, (kind, full, _) in described.items()}


def in_brief(described: Described, required: str = "") -> dict[str, Field]:
    return {name: Field(kind, brief, name == required) for name, (kind, _, brief) in described.items()}


WHERE = Field(Record(in_brief(FILTER), Filter, optional=True), "Pick todos by filter, as in list_todos")
