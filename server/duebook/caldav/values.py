"""What a resource says, and the stamp from which a later write tells what its client changed.

A stamp is the id and the number of the occurrence that was shown, and a checksum, called a mark, of each value that it
had. It travels in the resource, and is stored for the token too, as some clients drop what they do not know.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal, NamedTuple, Self
from zlib import crc32

from msgspec import Struct

from duebook.domain.repeats.rule import parse_rule
from duebook.domain.todo import Priority, Todo
from duebook.formats.pipeline.ical_syntax import escape, utc

STAMP_PROPERTY = "X-DUEBOOK-VERSION"
ORDER_SCALE = 10**6  # a rank has decimals, and X-APPLE-SORT-ORDER has none
# An extra whose key starts so is the client's own spelling of the value with the mark that follows.
SPELLING = "="
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Alarm = int | datetime  # minutes before the due, or an instant
Status = Literal["open", "completed", "cancelled"]

_SINGLE_FIELDS = ("list_id", "title", "notes", "due", "start", "priority", "status", "repeat", "parent", "order")
_STAMP = re.compile(r"(\w{10})([0-9]{0,9})-((?:[0-9a-f]{8})*)")


class Values(Struct, gc=False):
    list_id: str
    title: str | None = None
    notes: str | None = None
    due: date | None = None  # or a time, which has no zone only while the user has none
    start: date | None = None
    priority: Priority | None = None
    status: Status = "open"
    repeat: str | None = None
    parent: str | None = None  # its UID
    order: int | None = None
    tags: tuple[str, ...] = ()
    alarms: tuple[Alarm, ...] = ()
    skipped: tuple[date, ...] = ()
    extras: dict[str, str] = {}  # lines that Duebook has no field for, by a key that outlasts their changes

    def marks(self) -> Iterator[str]:
        for field in _SINGLE_FIELDS:
            if (value := getattr(self, field)) is not None:
                yield mark(field, value)
        for field in ("tags", "alarms", "skipped"):
            yield from (mark(field, value) for value in getattr(self, field))
        yield from (mark("extras", text) for key, text in self.extras.items() if not key.startswith(SPELLING))


def mark(field: str, value: object) -> str:
    """The same for every spelling that a value may come back in."""
    if field == "repeat":
        value = parse_rule(str(value))[1:]
    elif isinstance(value, str):
        value = as_text(value)
    elif isinstance(value, datetime) and value.tzinfo:
        value = utc(value.replace(second=0))
    return f"{crc32(f'{field}:{value}'.encode()):08x}"


def start_spelling(values: Values) -> str:
    """The key of DTSTART as the client gave it, which holds for as long as the start and the due do."""
    return SPELLING + mark("start", (values.start, mark("due", values.due)))


def as_text(text: str) -> str:
    return escape(NOT_XML.sub(" ", text).strip())


class Stamp(NamedTuple):
    occurrence: str
    marks: frozenset[str]
    number: int = 0  # in its series, as a skip keeps the id

    @classmethod
    def of(cls, todo: Todo | None, values: Values) -> Self:
        number = todo.series.number if todo and todo.series else 0
        return cls(todo.id if todo else "", frozenset(values.marks()), number)

    @classmethod
    def parse(cls, text: str) -> Self | None:
        match = _STAMP.fullmatch(text)
        return cls(match[1], frozenset(re.findall(".{8}", match[3])), int(match[2] or 0)) if match else None

    def __str__(self) -> str:
        return f"{self.occurrence}{self.number or ''}-{''.join(sorted(self.marks))}"

    def is_of(self, todo: Todo) -> bool:
        """Not of an earlier occurrence, whether that was completed or skipped."""
        return self.occurrence == todo.id and not (todo.series and 0 < self.number < todo.series.number)

    def has(self, field: str, value: object) -> bool:
        return value is not None and mark(field, value) in self.marks
