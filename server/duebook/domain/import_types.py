"""Todos on their way in from a file."""

import re
from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.file_formats import DateOrder, ImportFormat
from duebook.domain.personal import PersonalValue
from duebook.domain.todo import Comment, Todo, TodoList

# A `source_id` is the app's name, a colon and the app's id. This is the start of one from another Duebook account.
DUEBOOK_SOURCE = "duebook:"
ROW_SOURCE = "row:"  # of a row without an id, which is known by a hash of what it says
FORMER_MEMBER = "A former member"  # in an export, for somebody whose account is gone

SNIFF_BYTES = 200  # as much of a file as the functions below need
ZIP_START = b"PK\x03\x04"
OLD_EXCEL_START = b"\xd0\xcf\x11\xe0"
_DUEBOOK_JSON_START = re.compile(rb'\s{0,20}\{\s{0,20}"format"\s{0,20}:\s{0,20}"duebook"')


class ImportOptions(Struct, frozen=True):
    """What is known of a file to import, and what the user said about it."""

    file_name: str | None = None
    format: ImportFormat | None = None
    into_list: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    columns: tuple[str, ...] = ()  # each as HEADER=FIELD


class Column(Struct, frozen=True):
    header: str
    field: str | None  # None if it goes to the notes
    example: str


class ParsedFile(Struct, tag=True):
    """What a file holds, within every limit. Each todo's `list_id` is that of one of `lists`."""

    format: ImportFormat
    lists: list[TodoList]
    todos: list[Todo]  # in the lists' own order, but a parent before its subtasks
    comments: list[Comment] = []
    warnings: list[str] = []
    encoding: str | None = None  # None if no bytes had to become text
    date_order: DateOrder | None = None  # None if no date has its day and month as numbers before the year
    timezone: str | None = None  # the setting that a Duebook export carries
    exported_at: datetime | None = None  # of a Duebook export that says which dates were excused until then
    columns: list[Column] = []  # of a plain table
    due_from_today: set[str] = set()  # todos whose due would be another on another day, such as "in 5 days"
    next_untouched: set[str] = set()  # completed todos whose next occurrence is as completing them made it
    personal: list[PersonalValue] = []  # of a Duebook export. Filters name their lists and members
    earlier_lists: dict[str, str] = {}  # by todo, the list that releases without row ids put it in, if that is another
    earlier_by_title: set[str] = set()  # todos whose due or parent those releases may have read otherwise


class ImportMatches(Struct):
    """The stored todos that a file's may be the same as, in the order added."""

    todos: list[Todo]
    source_ids: dict[str, list[str]]  # by todo, those of the rows that matched it in the user's earlier imports
    row_ids_since: int  # a todo before this position may be from a release without row ids


class AmbiguousDates(Refused):
    """Whoever shows it adds how to state the order."""


class UnknownColumns(Refused):
    """A table without a known title column. Whoever shows it adds how to name the columns."""

    def __init__(self, text: str, columns: Iterable[Column] = ()) -> None:
        super().__init__(text)
        self.columns = list(columns)


def is_others_row(todo: Todo, user_id: str) -> bool:
    """Whether another user imported it from a row without an id."""
    return (todo.source_id or "").startswith(ROW_SOURCE) and todo.added_by != user_id


def is_archive(start: bytes) -> bool:
    return start.startswith((ZIP_START, OLD_EXCEL_START))


def is_duebook_json(start: bytes) -> bool:
    return bool(_DUEBOOK_JSON_START.match(start))


def check_size(start: bytes, size: int) -> None:
    """A ZIP may be large with pictures and the like: its limit is on what is unpacked."""
    if size > (limits.BACKUP_BYTES if is_archive(start) or is_duebook_json(start) else limits.IMPORT_BYTES):
        raise file_too_large()


def file_too_large() -> Refused:
    return Refused(
        f"A file may be at most {limits.IMPORT_BYTES >> 20} MB once unpacked, and a ZIP or a Duebook JSON export "
        f"{limits.BACKUP_BYTES >> 20} MB. Split it, and import the parts."
    )
