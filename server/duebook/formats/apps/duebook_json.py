"""Duebook's own JSON: the one export that holds everything. docs/using/reference/export-formats.md describes it.

A field of `Todo` goes into the file, and comes back, under its own name unless it is listed here as rewritten or as
left out. So a new plain field needs no edit in this file.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time
from operator import attrgetter
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from duebook.domain import limits
from duebook.domain.dates import FIRST_DAY, LAST_DAY, known_zone
from duebook.domain.edits.pauses import excused_before
from duebook.domain.errors import Refused
from duebook.domain.import_types import DUEBOOK_SOURCE, is_others_row
from duebook.domain.personal import DayOrder, PersonalValue, SavedFilter, Timer
from duebook.domain.requests import Filter
from duebook.domain.text import quoted
from duebook.domain.todo import DayRange, Role, Todo, TodoList
from duebook.domain.workspace import ME
from duebook.formats.pipeline.date_parser import day_of, day_range_text, read_iso
from duebook.formats.pipeline.due_dates import past_instant
from duebook.formats.pipeline.export_context import ExportContext
from duebook.formats.pipeline.field_parser import read_assignee, read_reminder, read_rotation
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment, ParsedTimeEntry, too_many_todos
from duebook.formats.pipeline.json_decoding import as_text, decode_any_size
from duebook.formats.pipeline.personal_settings import usable_filters

VERSION = 3

# Written in terms that mean something in another account.
REWRITTEN = {
    *("id", "list_id", "title", "parent_id", "next_id", "next_digest", "assignee_id", "rotation", "turn"),
    *("due_on", "due_at", "floating_for", "remind_at", "remind_at_floating_for", "repeat_from_completion"),
    *("notes", "tags", "blocked_by", "completed_at", "completed_by", "comment_count", "spent", "source_id"),
    *("skip_dates", "excused", "notify", "notify_everyone", "remind_at_exact"),
    *("position", "rank"),  # the file is in the lists' own order
}
# An import is the importer's own work, and a claim belongs to an agent that is running.
LEFT_OUT = {"added_by", "began_by", "claimed_by", "claimed_user", "claimed_until", "lapsed_claim"}
# A snooze is for the moment.
LEFT_OUT |= {"snoozes"}

_LIST_FIELDS = ("name", "archived", "deleted_at", "start", "someday", "folder", "muted")
_WHAT = "a Duebook export"
_Instant = Annotated[datetime, Meta(tz=True)]
_Shift = Annotated[int, Meta(ge=-(LAST_DAY - FIRST_DAY).days, le=(LAST_DAY - FIRST_DAY).days)]
_NARROWER = {
    "due_shift": _Shift,
    "start_shift": _Shift,
    "streak": Annotated[int, Meta(ge=0, le=10**6)],
    "added_at": _Instant | None,
    "trashed_at": _Instant | None,
}


class _Shape(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class _Settings(_Shape):
    timezone: str | None = None
    display_name: str | None = None
    digest: time | None = None
    email_reminders: bool = True


class _Member(_Shape):
    name: str
    role: Role


class _List(_Shape):
    name: str
    archived: bool = False
    deleted_at: _Instant | None = None
    members: tuple[_Member, ...] = ()
    sections: tuple[str, ...] = ()
    notes: str | None = None
    start: date | None = None
    someday: bool = False
    folder: str | None = None
    muted: bool = False


class _Comment(_Shape):
    text: str
    by: str = ""
    at: _Instant | None = None


class _TimeEntry(_Shape):
    minutes: int
    day: date
    text: str = ""
    by: str = ""
    at: _Instant | None = None


class _Filter(_Shape):
    name: str
    where: dict[str, Any]


class _DayOrder(_Shape):
    day: date
    todos: tuple[str, ...]


class _Timer(_Shape):
    todo: str
    started_at: _Instant


class _Rewritten(_Shape, kw_only=True):
    id: str | None = None
    title: str
    list: str = ""
    parent: str | None = None
    next: str | None = None
    next_changed: bool = False
    blocked_by: tuple[str, ...] = ()
    due: str | None = None
    tags: tuple[str, ...] = ()
    notes: str | None = None
    repeat_from: Literal["due", "completion"] = "due"
    remind_at: tuple[str, ...] = ()
    skip_dates: tuple[str, ...] = ()
    excused: Annotated[tuple[DayRange, ...], Meta(max_length=limits.SKIP_DATES)] = ()
    notify: tuple[str, ...] = ()
    source_id: str | None = None
    assignee: str | None = None
    rotate: tuple[str, ...] = ()
    completed_at: _Instant | None = None
    completed_by: str | None = None
    comments: tuple[_Comment, ...] = ()
    time_entries: tuple[_TimeEntry, ...] = ()


_PLAIN_FIELDS = [field for field in msgspec.structs.fields(Todo) if field.name not in REWRITTEN | LEFT_OUT]
_PLAIN = [field.name for field in _PLAIN_FIELDS]
_plain_values = attrgetter(*_PLAIN)
# Those that an Entry has too are checked like any other app's. The rest are checked by their type.
_UNCHECKED = [name for name in _PLAIN if name not in Entry.__struct_fields__]
_Todo: Any = msgspec.defstruct(
    "todo",
    [(field.name, _NARROWER.get(field.name, field.type), field.default) for field in _PLAIN_FIELDS],
    bases=(_Rewritten,),
    kw_only=True,
)


class _Version(Struct):
    format: Literal["duebook"]
    version: int


class _Export(_Version, forbid_unknown_fields=True):
    exported_at: _Instant | None = None
    settings: _Settings = msgspec.field(default_factory=_Settings)
    filters: Annotated[list[_Filter], Meta(max_length=limits.SAVED_FILTERS)] = []
    day_order: _DayOrder | None = None
    timer: _Timer | None = None
    lists: list[_List] = []
    todos: list[Raw] = []


def read(text: str | bytes, context: ImportContext) -> None:
    """A large one comes as bytes, since as text it could take four times the memory."""
    if not 1 <= (version := decode_any_size(text, _Version, _WHAT).version) <= VERSION:
        raise Refused(f"This export is of version {version}, and this Duebook reads up to {VERSION}. Update Duebook.")
    export = decode_any_size(text, _Export, _WHAT)
    context.most_todos = limits.BYTES_PER_USER // limits.BYTES_OF_A_ROW  # only bytes limit the trash
    if len(export.todos) > context.most_todos:
        raise too_many_todos(context.most_todos)
    context.timezone = known_zone(export.settings.timezone)
    if version >= 3:  # which is the first to say what was excused
        context.exported_at = past_instant(export.exported_at, context)
    live_lists = {each.name for each in export.lists if not each.deleted_at}
    for each in export.lists:
        if each.start and (each.someday or not FIRST_DAY <= each.start <= LAST_DAY):
            raise Refused(f"The list {quoted(each.name, 40)} has a start that is out of range, or beside someday.")
        context.lists.append(TodoList("", **{name: getattr(each, name) for name in _LIST_FIELDS}))
        if each.notes and not (each.deleted_at and each.name in live_lists):
            context.add_list_note(each.name, each.notes)
        context.sections += [(each.name, section) for section in each.sections if not each.deleted_at]
        if each.members:
            context.warn(
                "A shared list that is new to you comes in as your own, without its members", each.name, "list"
            )
    context.personal += _read_personal(export, context)
    entries, live = [], 0
    for number, todo in enumerate(export.todos, 1):
        entries.append(context.add(_entry(decode_any_size(todo, _Todo, f"{_WHAT}, at todo {number:,}"), context)))
        if (live := live + (not entries[-1].trashed_at)) > limits.TODOS_PER_USER:
            raise too_many_todos(limits.TODOS_PER_USER)
    if version == 1:
        _infer_next_untouched(entries, context)


def _read_personal(export: _Export, context: ImportContext) -> Iterator[PersonalValue]:
    for each in export.filters:
        # A condition that is passed over would make the filter match more.
        if unknown := each.where.keys() - Filter.__struct_fields__:
            raise Refused(f"The filter {quoted(each.name, 40)} has the unknown condition {quoted(min(unknown), 40)}.")
        yield SavedFilter(each.name, decode_any_size(as_text(each.where), Filter, f"{_WHAT}, at its filters"))
    if order := export.day_order:
        yield DayOrder(max(order.day, FIRST_DAY), order.todos)
    if (timer := export.timer) and (started_at := past_instant(timer.started_at, context)):
        yield Timer(timer.todo, started_at)


def _comment(written: _Comment | _TimeEntry) -> ParsedComment:
    return ParsedComment(written.text, written.at, "" if written.by == ME else written.by)


def _entry(todo: Any, context: ImportContext) -> Entry:
    plain = dict(zip(_PLAIN, _plain_values(todo), strict=True))
    entry = Entry(
        extra_fields={name: plain.pop(name) for name in _UNCHECKED} | {"excused": todo.excused},
        **plain,
        title=todo.title,
        list_name=todo.list,
        key=todo.id,
        parent_key=todo.parent,
        blocked_by=list(todo.blocked_by),
        next_key=todo.next,
        next_untouched=not todo.next_changed,
        tags=list(todo.tags),
        notes=[todo.notes] if todo.notes else [],
        comments=list(map(_comment, todo.comments)),
        time_entries=tuple(ParsedTimeEntry(each.minutes, each.day, _comment(each)) for each in todo.time_entries),
        done_by=todo.completed_by,
        from_completion=todo.repeat_from == "completion",
        done_at=todo.completed_at,
        skip_dates=list(todo.skip_dates),
        notify=list(todo.notify),
        source_id=todo.source_id or (todo.id and DUEBOOK_SOURCE + todo.id),
    )
    entry.due = read_iso(entry, "Due", todo.due, context)
    for text in todo.remind_at:
        read_reminder(entry, text, context)
    if todo.assignee:
        read_assignee(entry, todo.assignee, context)
    if todo.rotate:
        read_rotation(entry, todo.rotate, context)
    return entry


def _infer_next_untouched(entries: list[Entry], context: ImportContext) -> None:
    """Version 1 does not say whether a next occurrence was changed. One that reads like the one before was not."""
    by_key = {entry.key: entry for entry in entries}
    texts = attrgetter("title", "list_name", "notes", "tags", "priority", "repeat", "remind", "minutes", "mine")
    subtasks: defaultdict[str | None, list[Entry]] = defaultdict(list)
    for entry in entries:
        subtasks[entry.parent_key].append(entry)

    def family(entry: Entry) -> list[Entry]:
        return [entry, *subtasks.get(entry.key or "", ())]

    for entry in entries:
        later = by_key.get(entry.next_key) if entry.next_key else None
        entry.next_untouched = bool(
            later
            and later.series
            and later.due
            and len(family(later)) == len(family(entry))
            and all(
                texts(new) == texts(old) and not new.is_closed
                for new, old in zip(family(later), family(entry), strict=True)
            )
            and abs(day_of(later.due, context.zone) - later.series.scheduled).days <= isinstance(later.due, datetime)
        )


def write(context: ExportContext) -> Iterator[str]:
    """One todo a line: readable and easy to compare."""
    workspace, profile = context.workspace, context.workspace.profile
    lists = [
        _List(
            **{name: getattr(each, name) for name in _LIST_FIELDS},
            members=tuple(_Member(one.name, one.role) for one in each.members),
            sections=each.sections,
            notes=each.notes,
        )
        for each in workspace.lists.values()
    ]
    encode = msgspec.json.Encoder().encode
    head = {
        "format": "duebook",
        "version": VERSION,
        "exported_at": workspace.now,
        "settings": _Settings(profile.timezone, profile.display_name, profile.digest, profile.email_reminders),
        **_written_personal(context),
    }
    yield (b'%s,\n"lists":[\n%s\n],\n"todos":[' % (encode(head)[:-1], b",\n".join(map(encode, lists)))).decode()
    for number, todo in enumerate(context.all_todos):
        yield (",\n" if number else "\n") + encode(_written(todo, context)).decode()
    yield "\n]}\n"


def _written_personal(context: ExportContext) -> dict[str, object]:
    order, timer = context.workspace.day_order, context.workspace.timer
    ordered = tuple(each for each in order.todo_ids if each in context.ids) if order else ()
    written = {
        "filters": [_Filter(each.name, msgspec.to_builtins(each.where)) for each in usable_filters(context.workspace)],
        "day_order": order and ordered and _DayOrder(order.day, ordered),
        "timer": timer and timer.todo_id in context.ids and _Timer(timer.todo_id, timer.started_at),
    }
    return {name: value for name, value in written.items() if value}


def _written(todo: Todo, context: ExportContext) -> Struct:
    def clock(moment: datetime, floating_for: str | None) -> str:
        """A time entered before the user had a zone is only a clock reading, and is written without an offset."""
        local = moment.astimezone(context.zone)
        floats = floating_for == context.workspace.profile.user_id
        return (local.replace(tzinfo=None) if floats else local).isoformat(timespec="minutes")

    # A row's hash stands for the list and the title that it first had, which may have been private.
    source_id = None if is_others_row(todo, context.workspace.profile.user_id) else todo.source_id
    written: Struct = _Todo(
        **dict(zip(_PLAIN, _plain_values(todo), strict=True)),
        id=todo.id,
        title=todo.title,
        list=context.list_name(todo.list_id),
        parent=todo.parent_id if todo.parent_id in context.ids else None,
        blocked_by=tuple(blocker for blocker in todo.blocked_by if blocker in context.ids),
        next=todo.next_id if todo.next_id in context.ids else None,
        source_id=source_id,
        skip_dates=tuple(map(day_range_text, todo.skip_dates)),
        excused=tuple(excused_before(todo, context.workspace.today)),
        notify=context.notified(todo),
        next_changed=todo.id in context.next_changed,
        due=clock(todo.due_at, todo.floating_for) if todo.due_at else todo.due_on and todo.due_on.isoformat(),
        tags=todo.tags,
        notes=todo.notes,
        repeat_from="completion" if todo.repeat_from_completion else "due",
        remind_at=tuple(
            clock(each, None if each in todo.remind_at_exact else todo.remind_at_floating_for)
            for each in todo.remind_at
        ),
        assignee=context.assignee(todo),
        rotate=context.rotation(todo),
        completed_at=todo.completed_at,
        completed_by=todo.completed_by and context.author(todo, todo.completed_by),
        time_entries=tuple(
            _TimeEntry(each.minutes, each.day, each.text, by, each.made_at)
            for by, each in context.time_entries(todo)
            if each.minutes and each.day
        ),
        comments=tuple(_Comment(each.text, by, each.made_at) for by, each in context.comments(todo)),
    )
    return written
