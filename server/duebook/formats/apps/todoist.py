"""Todoist's CSV of one project, exported alone or in a backup's ZIP."""

import re
from contextlib import suppress
from functools import cache

import msgspec

from duebook.domain.text import fold
from duebook.domain.todo import Priority
from duebook.formats.pipeline.csv_table import Row, Table, columns, ignored
from duebook.formats.pipeline.date_parser import parse_iso, read_date
from duebook.formats.pipeline.field_parser import (
    SOMEDAY,
    read_assignee,
    read_field,
    read_priority,
    read_reminder,
    zone_named,
)
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment
from duebook.formats.pipeline.repeat_parser import read_repeat
from duebook.formats.pipeline.subtask_tree import Indentation

COLUMNS = columns(
    kind="type",
    title="content",
    notes="description",
    priority="priority",
    indent="indent",
    responsible="responsible",
    due="date",
    timezone="timezone",
    duration="duration",
    duration_unit="duration_unit",
    deadline="deadline",
    reminder_offset="reminder_offset",
    reminder_date="reminder_date",
    language="date_lang",
    deadline_language="deadline_lang",
    reminder_language="reminder_date_lang",
    author="author",
    **ignored("icon", "is_collapsed", "reminder_type"),
)
SIGNATURES = ({"kind", "indent"}, {"kind", "language"}, {"indent", "language"})

_PRIORITIES: dict[str, Priority | None] = {"1": "high", "2": "medium", "3": "low", "4": None}
_LABEL = re.compile(r"(?:^| )@(\S+)")
_PROJECT_ID = re.compile(r" \[\w+\]$")  # a backup adds it to the file's name
_ATTACHMENT = re.compile(r"\[\[file (\{.*)")
_USER_ID = re.compile(r" \(\d+\)$")
_NO_DATE = ("", "no date", "no due date")
_DAY_FIRST = {"de", "fr", "es", "it", "pt", "nl", "da", "nb", "fi", "pl", "ru", "cs", "tr"}


class _Attachment(msgspec.Struct):
    file_name: str | None = None
    file_url: str | None = None
    url: str | None = None


def read(text: str, context: ImportContext) -> None:
    table = Table(text, COLUMNS, "CONTENT", context)
    project = _PROJECT_ID.sub("", context.file_stem)
    context.add_list(project)
    has_others = cache(lambda: len({*table.texts("author")}) > 1)
    indentation = Indentation()
    section, task = "", None
    for row in table.rows():
        kind = row("kind").lower()
        if kind == "section":
            section, task = row("title"), None
            context.sections.append((project, section))
            indentation.reset()
            if row("notes"):
                context.add_list_note(project, row("notes"), section)
        elif kind in ("note", "project_note"):
            by = _USER_ID.sub("", row("author")) if has_others() else ""
            comment = _ATTACHMENT.sub(_attachment, row("title"))
            if task and kind == "note":
                task.comments.append(ParsedComment(comment, parse_iso(row("due")), by))
            else:
                context.add_list_note(project, f"{by}: {comment}" if by else comment)
        elif kind == "reminder" and task:
            _read_reminder(task, row, context)
        elif not (kind or row("title")):
            context.warn("A row with no type and no content is left out", f"line {row.line}", "row")
        elif kind == "meta":
            if row("notes"):
                context.add_list_note(project, row("notes"))
        else:
            task = context.add(_task(row, context))
            task.list_name, task.section = project, section
            indentation.place(task, int(row.code("indent")[:4]) if row.code("indent").isdecimal() else 1)


def _attachment(match: re.Match[str]) -> str:
    """Its name and address, in place of Todoist's whole record of it."""
    with suppress(msgspec.DecodeError, RecursionError):
        file = msgspec.json.decode(match[1].removesuffix("]]"), type=_Attachment)
        return " ".join(filter(None, (file.file_name, file.file_url or file.url)))
    return match[0]


def _set_language(context: ImportContext, language: str) -> None:
    context.language = language.lower() or "en"
    context.usual_order = "dmy" if context.language[:2] in _DAY_FIRST else None


def _task(row: Row, context: ImportContext) -> Entry:
    content = row("title")
    entry = Entry(title=_LABEL.sub("", content).strip() or content, tags=_LABEL.findall(content))
    if row("notes"):
        entry.notes.append(row("notes"))
    entry.zone = zone_named(row("timezone"))
    read_priority(entry, row.code("priority"), _PRIORITIES, context)
    _set_language(context, row("language"))
    if fold(row("due")) in SOMEDAY:
        entry.someday = True
    elif row("due").lower() not in _NO_DATE and not read_repeat(entry, row("due"), context):
        entry.due = read_date(entry, "Date", row("due"), context)
    _set_language(context, row("deadline_language") or row("language"))
    entry.deadline = read_date(entry, "Deadline", row("deadline"), context)
    if row("duration"):
        read_field(entry, "minutes", row("duration"), context)
        if entry.minutes and row("duration_unit").lower().startswith("day"):
            entry.minutes *= 24 * 60
    if row("responsible"):
        read_assignee(entry, row("responsible"), context)
    _read_reminder(entry, row, context)
    row.note_unknown_columns(entry, context)
    return entry


def _read_reminder(entry: Entry, row: Row, context: ImportContext) -> None:
    if row("reminder_offset") and entry.remind is None:
        read_field(entry, "remind", row("reminder_offset"), context)
    elif row("reminder_offset"):
        context.add_note(entry, "Another reminder", f"{row('reminder_offset')} minutes before")
    if row("reminder_date"):
        _set_language(context, row("reminder_language") or row("language"))
        read_reminder(entry, row("reminder_date"), context)
