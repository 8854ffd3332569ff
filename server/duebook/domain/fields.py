"""The one table of a todo's fields. Arguments, SQL column lists, history, replies and the app's types follow it."""

from typing import Literal, NamedTuple

from msgspec import structs

from duebook.domain.todo import Todo

# What a tool takes for a field. mcp_server/shared_arguments.py reads each.
Takes = Literal[
    "title", "name", "notes", "tags", "priority", "minutes", "due", "day", "start", "moments", "repeat", "repeat_from",
    "todo", "todos", "members", "if_missed", "day_ranges",
]  # fmt: skip


class Field(NamedTuple):
    name: str  # as users know it
    columns: tuple[str, ...]  # of `Todo`. History records them together, and they conflict together
    takes: Takes | None = None  # None if no tool sets it by this name
    about: str = ""  # described in full once,
    brief: str = ""  # and so in the tools that repeat it
    # A plain field is one column of its own name, stored and shown as given. This is how a reply's line says it.
    wording: str | None = None


def plain(name: str, takes: Takes, about: str, brief: str, wording: str) -> Field:
    return Field(name, (name,), takes, about, brief, wording)


FIELDS = (
    Field("title", ("title",), "title", "One line, without the date", "Title"),
    Field("list", ("list_id",), "name", "List name, default Inbox. A new name makes the list", "List name"),
    Field("due", ("due_on", "due_at", "due_shift", "floating_for"), "due",
          "When to do it, in the user's zone: 2031-03-14, 2031-03-14T09:00, today, tomorrowT09:00, friday (the next), "
          "+3d, +2w, +3mo, +20min, +2h. A time rings then", "Day or time"),
    Field("deadline", ("deadline",), "day", "Hard last day; rescheduling never moves it", "Hard last day"),
    Field("start", ("start", "start_shift", "someday"), "start",
          "On hold until this day, or someday: silent and off the agenda, but still in its list",
          "On hold until this day, or someday"),
    plain("priority", "priority", "Only if the user implies one", "Priority", "{}"),
    Field("tags", ("tags",), "tags", "Tags, without #", "Tags"),
    Field("notes", ("notes",), "notes", "Details", "Details"),
    Field("repeat", ("repeat", "series"), "repeat",
          "RRULE, like FREQ=WEEKLY;BYDAY=MO or FREQ=MONTHLY;INTERVAL=3. Without due, starts on its first date; "
          "add BYHOUR=9, or BYHOUR=8,20, for times", "RRULE"),
    Field("repeat_from", ("repeat_from_completion",), "repeat_from",
          "completion: next one counts from the day it is done", "Counts from"),
    Field("if_missed", ("if_missed",), "if_missed",
          "A late tick skips missed dates (default if daily or weekly), or keeps them owed", "A repeat's missed dates"),
    Field("skip_dates", ("skip_dates",), "day_ranges",
          "Days or ranges (2031-02-16/2031-02-27) that the repeat leaves out", "Days or ranges to leave out"),
    plain("remind", "minutes", "Also ring this many minutes before the due (a day counts from its midnight)",
          "Minutes before due", "alarm {} min before"),
    Field("remind_at", ("remind_at", "remind_at_floating_for", "remind_at_exact"), "moments",
          "Up to 5 other times to ring, like due. Not repeated", "Times to ring"),
    Field("notify", ("notify", "notify_everyone"), "members",
          "Also remind these members, me, or everyone", "Also remind"),
    plain("minutes", "minutes", "Estimated effort", "Effort", "takes {} min"),
    Field("parent", ("parent_id",), "todo", "Makes it a subtask of this todo", "Parent todo"),
    Field("assignee", ("assignee_id",), "name", "Member of its shared list, or me", "Member, or me"),
    Field("rotate", ("rotation", "turn"), "members", "Members who take turns at a repeat", "Members taking turns"),
    Field("section", ("section",), "name", "Heading within the list", "Heading"),
    Field("after", ("rank",), "todo", "The todo it follows in the list's order, or top", "Follows this todo, or top"),
    Field("blocked_by", ("blocked_by",), "todos", "Todos of its list to be closed first", "Waits for these todos"),
    Field("status", ("completed_at", "completed_by", "cancelled", "next_id", "next_digest")),
    Field("trashed", ("trashed_at",)),
    Field("streak", ("streak",)),
    Field("owner", ("added_by", "began_by")),
    Field("source", ("source_id", "added_at")),
)  # fmt: skip

REPEAT_COLUMNS = ("repeat", "series", "repeat_from_completion", "if_missed", "skip_dates")
CLAIM_COLUMNS = ("claimed_by", "claimed_user", "claimed_until", "lapsed_claim")
# Saved with the todo, but outside history and undo.
UNRECORDED_COLUMNS = (*CLAIM_COLUMNS, "snoozes", "excused")
# The database gives these.
COUNTED_COLUMNS = ("comment_count", "spent")
GIVEN_COLUMNS = ("id", "position", *COUNTED_COLUMNS)
# Only changing a todo needs these, so reading a page leaves them out.
UNSHOWN_COLUMNS = (
    *("due_shift", "start_shift", "next_digest", "turn"),
    *("source_id", "claimed_user", "lapsed_claim"),
)

PLAIN_FIELDS = tuple(field for field in FIELDS if field.wording)
PLAIN_TEXT_FIELDS = tuple(field for field in PLAIN_FIELDS if field.takes in ("name", "title"))
# What is searched, and counts towards an account's size.
TEXT_COLUMNS = ("title", "tags", *(field.name for field in PLAIN_TEXT_FIELDS), "notes")
FIELD_OF_COLUMN = {column: field for field in FIELDS for column in field.columns}
BLANKS = {column.name: column.default for column in structs.fields(Todo) if not column.required}


def text_of(todo: Todo) -> list[str]:
    """The values of `TEXT_COLUMNS`, the title first."""
    return [todo.title, *todo.tags, *(getattr(todo, field.name) or "" for field in PLAIN_TEXT_FIELDS), todo.notes or ""]


def blank(todo: Todo, columns: tuple[str, ...]) -> None:
    for column in columns:
        setattr(todo, column, BLANKS[column])
