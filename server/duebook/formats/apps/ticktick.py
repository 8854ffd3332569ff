"""TickTick's CSV backup."""

import re
from datetime import date, datetime
from itertools import combinations

from duebook.domain.text import fold
from duebook.domain.todo import Priority
from duebook.formats.pipeline.csv_table import Row, Table, columns, ignored
from duebook.formats.pipeline.date_parser import day_begun_at, read_date
from duebook.formats.pipeline.field_parser import IS_DONE, read_alarm, read_priority, zone_named
from duebook.formats.pipeline.ical_syntax import duration_minutes
from duebook.formats.pipeline.import_context import Entry, ImportContext

COLUMNS = columns(
    folder="folder name",
    list="list name",
    title="title",
    tags="tags",
    notes="content",
    start="start date",
    due="due date",
    reminder="reminder",
    repeat="repeat",
    priority="priority",
    status="status",
    added="created time",
    completed_on="completed time",
    timezone="timezone",
    all_day="is all day",
    floating="is floating",
    column="column name",
    id="taskId",
    parent="parentId",
    order="order",
    column_order="column order",
    checklist="is check list",
    kind="kind",
    **ignored("view mode", "project kind"),
)
SIGNATURES = tuple(map(set, combinations(("checklist", "floating", "all_day", "folder", "column"), 2)))

_PRIORITIES: dict[str, Priority | None] = {"5": "high", "3": "medium", "1": "low", "0": None}
# A backup numbers its rows afresh each time. Only TickTick's own long ids last.
_LASTING_ID = re.compile("[0-9a-f]{24}")
_WHOLE_NUMBER = re.compile(r"-?\d{1,20}")
_CHECKLIST_ITEM = re.compile(r"([▫▪])\ufe0f?([^▫▪\n]*)\n?")
# TickTick's own rule parts, which a rule may carry without changing its meaning.
_IGNORED_PARTS = re.compile(r";?TT_TIMES=1\b")


def read(text: str, context: ImportContext) -> None:
    table = Table(text, COLUMNS, "Title", context)
    folder_of: dict[str, str] = {}
    filed: set[str] = set()
    places: list[tuple[int, int, Entry]] = []
    for row in table.rows():
        entry = context.add(_task(row, context))
        if _WHOLE_NUMBER.fullmatch(order := row.code("order")):
            column = row.code("column_order")
            places.append((int(column) if _WHOLE_NUMBER.fullmatch(column) else 0, int(order), entry))
        if folder_of.setdefault(fold(entry.list_name), row("folder")) != row("folder"):
            entry.list_name = f"{row('list')} ({row('folder') or 'no folder'})"
        if row("folder") and entry.list_name not in filed:
            context.add_list(entry.list_name).folder = row("folder")
            filed.add(entry.list_name)
        for match in _CHECKLIST_ITEM.finditer(row("notes")):
            context.add(Entry(title=match[2], parent_key=entry.key, done=match[1] == "▪"))
    for place, (*_, entry) in enumerate(sorted(places, key=lambda each: each[:2])):
        entry.order = place


def _task(row: Row, context: ImportContext) -> Entry:
    entry = Entry(
        title=row("title"),
        list_name=row("list"),
        key=row.code("id") or f"line {row.line}",
        parent_key=row.code("parent") or None,
        zone=zone_named(row("timezone")),
        source_id=f"ticktick:{row('id')}" if _LASTING_ID.fullmatch(row("id")) else None,
        section="" if row("column").lower() == "not sectioned" else row("column"),
        tags=row("tags").split(","),
        closes_subtasks=True,
        explicitly_open=row.code("status") == "0",
        repeat=_IGNORED_PARTS.sub("", row("repeat")) or None,
        done=row.code("status") in ("1", "2"),
    )
    if notes := _CHECKLIST_ITEM.sub("", row("notes")).strip():
        entry.notes.append(notes)
    read_priority(entry, row.code("priority"), _PRIORITIES, context)
    if row.code("status") == "-1":
        entry.cancelled = True
    elif row.code("status") not in ("", "0", "1", "2"):
        context.note_unparsed(entry, "Status", row.code("status"))
    entry.done_at = read_date(entry, "Completed", row("completed_on"), context, past=True)
    entry.added_at = read_date(entry, "Created", row("added"), context, past=True)
    _read_dates(entry, row, context)
    for trigger in filter(None, re.split(r"[,\s]+", row("reminder"))):
        read_alarm(entry, duration_minutes(trigger.removeprefix("TRIGGER:")), trigger, context)
    row.note_unknown_columns(entry, context)
    return entry


def _read_dates(entry: Entry, row: Row, context: ImportContext) -> None:
    floating = IS_DONE.get(row("floating").lower())

    def moment(field: str) -> date | None:
        value = read_date(entry, field.capitalize(), row(field), context)
        if value and IS_DONE.get(row("all_day").lower()):
            return day_begun_at(value, entry.zone, context.zone)
        if floating and isinstance(value, datetime) and value.tzinfo and entry.zone:
            return value.astimezone(entry.zone).replace(tzinfo=None)
        return value

    start, due = moment("start"), moment("due")
    if floating:
        entry.zone = None
    entry.due = due or start
    if start and due and start != due:
        entry.start = start
