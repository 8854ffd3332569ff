"""Google Tasks, as Google Takeout exports them."""

import re
from datetime import date, datetime
from typing import Any

from msgspec import Struct

from duebook.domain.dates import UTC_ZONE
from duebook.formats.pipeline.date_parser import day_begun_at, day_if_midnight, day_of, parse_iso, read_iso
from duebook.formats.pipeline.field_parser import zone_named
from duebook.formats.pipeline.import_context import Entry, ImportContext
from duebook.formats.pipeline.json_decoding import as_text, decode, note_unknown_keys
from duebook.formats.pipeline.repeat_parser import interval_rule

_COUNT = re.compile(r"(\d{1,4})(?:\.0)?")
_FREQUENCIES = ("daily", "weekly", "monthly", "yearly")


class _Scheduled(Struct):
    start: str = ""
    current: bool = False


class _Link(Struct):
    link: str = ""


class _Task(Struct):
    id: str | None = None
    title: str | None = None
    notes: str | None = None
    parent: str | None = None
    status: str = ""
    due: str | None = None
    scheduled_time: list[_Scheduled] = []
    created: str | None = None
    completed: str | None = None
    deleted: bool = False
    starred: bool = False
    links: list[_Link] = []
    task_recurrence_id: str | None = None
    position: str = ""
    deadline: str | None = None

    @property
    def when(self) -> str:
        return next((each.start for each in self.scheduled_time if each.current), None) or self.due or ""


class _Recurrence(Struct):
    id: str = ""
    schedule: dict[str, Any] = {}
    stopped: bool = False


class _List(Struct):
    title: str = ""
    items: list[dict[str, Any]] = []
    recurrences: list[_Recurrence] = []


class _Takeout(Struct):
    items: list[_List]


_WHAT = "a Google Tasks export"
_KNOWN = {*_Task.__struct_fields__, "kind", "etag", "updated", "selfLink", "webViewLink", "hidden", "task_type"}


def read(text: str, context: ImportContext) -> None:
    for task_list in decode(text, _Takeout, _WHAT).items:
        context.add_list(task_list.title)
        tasks = decode(as_text(task_list.items), list[_Task], _WHAT)
        recurrences = {each.id: each for each in task_list.recurrences}
        # Google stores every instance of a repeat; the earliest open one stands for them all.
        current: dict[str, _Task] = {}
        for task in sorted(tasks, key=lambda task: task.when):
            if task.task_recurrence_id and task.status != "completed" and not task.deleted:
                current.setdefault(task.task_recurrence_id, task)
        for task, record in zip(tasks, task_list.items, strict=True):
            recurrence = recurrences.get(task.task_recurrence_id or "")
            if task.deleted:
                context.skip_deleted(task.title or "")
            elif recurrence and task.status != "completed" and current[recurrence.id] is not task:
                context.warn("Later instances of a repeat are merged into one todo", task.title or "", "instance")
            else:
                entry = context.add(_entry(task, recurrence, context))
                entry.list_name = task_list.title
                note_unknown_keys(entry, record, _KNOWN, context)


def _entry(task: _Task, recurrence: _Recurrence | None, context: ImportContext) -> Entry:
    entry = Entry(
        title=task.title or "",
        key=task.id,
        source_id=task.id and f"google:{task.id}",
        order=float(task.position) if task.position.isdecimal() else None,
        parent_key=task.parent,
        closes_subtasks=True,
        explicitly_open=task.status == "needsAction",
        notes=[text for text in (task.notes, *(each.link for each in task.links)) if text],
        priority="high" if task.starred else None,
        done=task.status == "completed",
        done_at=parse_iso(task.completed or ""),
        added_at=parse_iso(task.created or ""),
        zone=zone_named(recurrence.schedule.get("time_zone")) if recurrence else None,
    )
    entry.due = _due(task, entry, context)
    if deadline := read_iso(entry, "Deadline", task.deadline, context):
        entry.deadline = day_of(deadline, UTC_ZONE)
    if recurrence and not entry.done and not recurrence.stopped:
        entry.source_id = f"google:{recurrence.id}"  # another instance stands for it in the next export
        _read_schedule(entry, recurrence.schedule, context)
    return entry


def _due(task: _Task, entry: Entry, context: ImportContext) -> date | None:
    moment = read_iso(entry, "Due", task.when, context)
    if moment is None:
        return None
    if task.when == task.due and not isinstance(day := day_if_midnight(moment, UTC_ZONE), datetime):
        return day  # a day, written as UTC midnight
    local = day_if_midnight(moment, entry.zone or context.zone)
    if task.when == task.due and isinstance(local, datetime):  # older exports have the user's own midnight
        context.add_note(entry, "Due time", task.when, "is not midnight in your zone, so its day in UTC is taken")
        return day_of(moment, UTC_ZONE)
    if entry.zone or not isinstance(local, datetime):
        return local
    # Midnight in a zone that the file does not name. It may also be a real time, so the instant is kept.
    context.add_note(entry, "Scheduled time", task.when, "names no zone, so it is read as a day")
    return day_begun_at(moment)


def _read_schedule(entry: Entry, schedule: dict[str, Any], context: ImportContext) -> None:
    interval = schedule.get("interval")
    kind = next((kind for kind in _FREQUENCIES if kind in interval), None) if isinstance(interval, dict) else None
    if isinstance(interval, dict) and kind and (count := _COUNT.fullmatch(str(interval.get("interval_multiplier", 1)))):
        entry.repeat = interval_rule(int(count[1]), kind)
        details = interval[kind]
        weekdays = details.get("day_of_week") if isinstance(details, dict) and kind == "weekly" else None
        if isinstance(weekdays, list) and weekdays:
            entry.repeat += ";BYDAY=" + ",".join(str(day)[:2].upper() for day in weekdays)
            details = {name: value for name, value in details.items() if name != "day_of_week"}
        if not details and not schedule.keys() - {"interval", "first_instance_date", "time_zone"}:
            return
    context.add_note(entry, "Repeat", as_text(schedule), "was not wholly understood")
