"""Duebook's own JSON: the one export that holds everything. docs/import-export.md describes it."""

from datetime import date, datetime
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from duebook.domain.dates import FIRST_DAY, LAST_DAY, known_zone
from duebook.domain.errors import Refused
from duebook.domain.todo import Priority, Role, Series, Todo, TodoList
from duebook.formats.pipeline.days import iso_moment
from duebook.formats.pipeline.json_text import decode
from duebook.formats.pipeline.reading import Entry, Reading
from duebook.formats.pipeline.values import read_assignee
from duebook.formats.pipeline.writing import Exporting

VERSION = 1

_WHAT = "a Duebook export"
_Shift = Annotated[int, Meta(ge=-(LAST_DAY - FIRST_DAY).days, le=(LAST_DAY - FIRST_DAY).days)]
_Instant = Annotated[datetime, Meta(tz=True)]


class _Shape(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class _Settings(_Shape):
    timezone: str | None = None
    display_name: str | None = None


class _Member(_Shape):
    name: str
    role: Role


class _List(_Shape):
    name: str
    archived: bool = False
    deleted_at: _Instant | None = None
    members: tuple[_Member, ...] = ()


class _Todo(_Shape, kw_only=True):
    id: str | None = None
    title: str
    list: str = ""
    parent: str | None = None
    next: str | None = None
    due: str | None = None
    deadline: date | None = None
    start: date | None = None
    priority: Priority | None = None
    tags: tuple[str, ...] = ()
    notes: str | None = None
    repeat: str | None = None
    repeat_from: Literal["due", "completion"] = "due"
    series: Series | None = None
    due_shift: _Shift = 0
    start_shift: _Shift = 0
    remind: int | None = None
    minutes: int | None = None
    assignee: str | None = None
    added_at: _Instant | None = None
    completed_at: _Instant | None = None
    trashed_at: _Instant | None = None


class _Version(Struct):
    format: Literal["duebook"]
    version: int


class _Export(_Version, forbid_unknown_fields=True):
    exported_at: _Instant | None = None
    settings: _Settings = msgspec.field(default_factory=_Settings)
    lists: list[_List] = []
    todos: list[_Todo] = []


def read(text: str, reading: Reading) -> None:
    if (version := decode(text, _Version, _WHAT).version) != VERSION:
        raise Refused(f"This export is of version {version}, and this Duebook reads version {VERSION}. Update Duebook.")
    export = decode(text, _Export, _WHAT)
    reading.timezone = known_zone(export.settings.timezone)
    for each in export.lists:
        reading.lists.append(TodoList(id="", name=each.name, archived=each.archived, deleted_at=each.deleted_at))
        if each.members:
            reading.warn("Shared lists come in as your own, so invite their members again", each.name, "list")
    for todo in export.todos:
        entry = reading.add(_entry(todo))
        if todo.due and not entry.due:
            reading.keep_unread(entry, "Due", todo.due)
        if todo.assignee:
            read_assignee(entry, todo.assignee, reading)


def _entry(todo: _Todo) -> Entry:
    return Entry(
        title=todo.title,
        list_name=todo.list,
        key=todo.id,
        parent_key=todo.parent,
        next_key=todo.next,
        due=iso_moment(todo.due) if todo.due else None,
        deadline=todo.deadline,
        start=todo.start,
        priority=todo.priority,
        tags=list(todo.tags),
        notes=[todo.notes] if todo.notes else [],
        repeat=todo.repeat,
        from_completion=todo.repeat_from == "completion",
        series=todo.series,
        due_shift=todo.due_shift,
        start_shift=todo.start_shift,
        remind=todo.remind,
        minutes=todo.minutes,
        added_at=todo.added_at,
        done=todo.completed_at is not None,
        done_at=todo.completed_at,
        trashed_at=todo.trashed_at,
    )


def write(exporting: Exporting) -> str:
    """One todo a line: readable and easy to compare, yet small enough to import again."""
    workspace, profile = exporting.workspace, exporting.workspace.profile
    lists = [
        _List(each.name, each.archived, each.deleted_at, tuple(_Member(one.name, one.role) for one in each.members))
        for each in workspace.lists.values()
    ]
    encode = msgspec.json.Encoder().encode
    head = {
        "format": "duebook",
        "version": VERSION,
        "exported_at": workspace.now,
        "settings": _Settings(profile.timezone, profile.display_name),
    }
    list_lines = b",\n".join(map(encode, lists))
    todo_lines = b",\n".join(encode(_written(todo, exporting)) for todo in exporting.all_todos)
    return (b'%s,\n"lists":[\n%s\n],\n"todos":[\n%s\n]}\n' % (encode(head)[:-1], list_lines, todo_lines)).decode()


def _written(todo: Todo, exporting: Exporting) -> _Todo:
    due = todo.due_on.isoformat() if todo.due_on else None
    if todo.due_at:
        # A time entered before the user had a zone is only a clock reading, and is written without an offset.
        floats = todo.floating_for == exporting.workspace.profile.user_id
        local = todo.due_at.astimezone(exporting.zone)
        due = (local.replace(tzinfo=None) if floats else local).isoformat(timespec="minutes")
    return _Todo(
        id=todo.id,
        title=todo.title,
        list=exporting.list_name(todo.list_id),
        parent=todo.parent_id,
        next=todo.next_id,
        due=due,
        deadline=todo.deadline,
        start=todo.start,
        priority=todo.priority,
        tags=todo.tags,
        notes=todo.notes,
        repeat=todo.repeat,
        repeat_from="completion" if todo.repeat_from_completion else "due",
        series=todo.series,
        due_shift=todo.due_shift,
        start_shift=todo.start_shift,
        remind=todo.remind,
        minutes=todo.minutes,
        assignee=exporting.assignee(todo),
        added_at=todo.added_at,
        completed_at=todo.completed_at,
        trashed_at=todo.trashed_at,
    )
