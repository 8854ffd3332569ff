"""Todoist's CSV export of one project."""

import re
from pathlib import PurePath

from duebook.domain.todo import Priority
from duebook.formats.pipeline.days import DateReader
from duebook.formats.pipeline.nesting import Indentation
from duebook.formats.pipeline.reading import Entry, Reading
from duebook.formats.pipeline.repeats import read_repeat
from duebook.formats.pipeline.table import Row, Table, columns
from duebook.formats.pipeline.values import read_assignee, read_field, zone_named

COLUMNS = columns(
    kind="type",
    title="content",
    notes="description",
    priority="priority",
    indent="indent",
    responsible="responsible",
    date="date",
    timezone="timezone",
    duration="duration",
    duration_unit="duration_unit",
    deadline="deadline",
    reminder_offset="reminder_offset",
    reminder_date="reminder_date",
    # Known, but about Todoist's own display or bookkeeping.
    **{name: name for name in ("author", "icon", "is_collapsed", "reminder_type")},
    **{name: name for name in ("date_lang", "deadline_lang", "reminder_date_lang")},
)
TELLTALES = {"kind", "indent", "date_lang"}

_PRIORITIES: dict[str, Priority | None] = {"1": "high", "2": "medium", "3": "low", "4": None, "": None}
_LABEL = re.compile(r"(?:^| )@(\S+)")
_PROJECT_ID = re.compile(r" \[\w+\]$")  # a backup adds it to the file's name


def read(text: str, reading: Reading) -> None:
    table = Table(text, COLUMNS, "CONTENT")
    dates = DateReader(reading, lambda: table.texts("date", "deadline"))
    project = _PROJECT_ID.sub("", PurePath(reading.file_name or "").stem)
    indentation = Indentation()
    section, task = "", None
    for row in table.rows(reading):
        kind = row("kind").lower()
        if kind == "section":
            section, task = row("title"), None
            indentation.reset()
        elif kind == "note" and task:
            task.notes.append(row("title"))
        elif kind == "reminder" and task:
            _read_reminder(task, row, reading, dates)
        elif not (kind or row("title")):
            reading.warn("A row with no type and no content is left out", f"line {row.line}", "row")
        elif kind != "meta":
            task = reading.add(_task(row, reading, dates))
            task.list_name = project
            task.tags.append(section)
            indentation.place(task, int(row.code("indent")[:4]) if row.code("indent").isdecimal() else 1, row.line)


def _task(row: Row, reading: Reading, dates: DateReader) -> Entry:
    content = row("title")
    entry = Entry(title=_LABEL.sub("", content).strip() or content, tags=_LABEL.findall(content))
    if row("notes"):
        entry.notes.append(row("notes"))
    entry.zone = zone_named(row("timezone"))
    entry.priority = _PRIORITIES.get(row.code("priority"))
    if row.code("priority") not in _PRIORITIES:
        reading.keep_unread(entry, "Priority", row.code("priority"))
    if row("date") and not read_repeat(entry, row("date"), dates, row.line):
        entry.due = dates.read(entry, "Date", row("date"), row.line)
    entry.deadline = dates.read(entry, "Deadline", row("deadline"), row.line)
    if row("duration"):
        read_field(entry, "minutes", row("duration"), reading, dates, row.line)
        if entry.minutes and row("duration_unit").lower().startswith("day"):
            entry.minutes *= 24 * 60
    if row("responsible"):
        read_assignee(entry, row("responsible"), reading)
    _read_reminder(entry, row, reading, dates)
    row.keep_others(entry, reading)
    return entry


def _read_reminder(entry: Entry, row: Row, reading: Reading, dates: DateReader) -> None:
    if row("reminder_offset") and entry.remind is None:
        read_field(entry, "remind", row("reminder_offset"), reading, dates, row.line)
    elif row("reminder_offset"):
        reading.keep(entry, "Another reminder", f"{row('reminder_offset')} minutes before")
    if row("reminder_date"):
        reading.keep(entry, "Reminder", row("reminder_date"))
