"""The JSON that `task export` writes."""

import re
from datetime import date
from typing import Any

from msgspec import Struct

from duebook.formats.pipeline.date_parser import day_if_midnight, parse_iso, read_iso
from duebook.formats.pipeline.field_parser import PRIORITIES, read_priority, schedule_for
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment
from duebook.formats.pipeline.json_decoding import as_array, decode, note_unknown_keys
from duebook.formats.pipeline.repeat_parser import interval_rule, parse_repeat

_WHAT = "a Taskwarrior export"
_IGNORED_METADATA = {"id", "urgency", "modified", "mask", "imask", "rtype"}
_PERIOD = re.compile(r"p?(\d{0,3}) ?(d|days?|w|wks?|weeks?|mo|mths?|months?|q|qtrs?|quarters?|y|yrs?|years?|(?<=\d)m)")
_SOMEDAY = ("9999", "20380117", "20380118")  # what `wait:someday` is stored as
_NAMED_PERIODS = {
    "sennight": "1w",
    "fortnight": "2w",
    "bimonthly": "2mo",
    "semiannual": "6mo",
    "annual": "1y",
    "biannual": "2y",
    "biyearly": "2y",
}


class _Annotation(Struct):
    description: str | None = None
    entry: str = ""


class _Task(Struct):
    description: str
    uuid: str | None = None
    status: str = "pending"
    project: str = ""
    priority: str = ""
    tags: list[str] | str = []
    annotations: list[_Annotation] = []
    depends: list[str] | str = []
    parent: str | None = None  # the template of a repeat
    recur: str = ""
    entry: str = ""
    end: str = ""
    due: str = ""
    wait: str = ""
    scheduled: str = ""
    until: str = ""


_KNOWN = {*_Task.__struct_fields__, *_IGNORED_METADATA}


def read(text: str, context: ImportContext) -> None:
    text = as_array(text)  # older versions write one object a line
    records = decode(text, list[dict[str, Any]], _WHAT)
    tasks = decode(text, list[_Task], _WHAT)
    by_uuid = {task.uuid: task for task in tasks if task.uuid}
    # A repeat is a template and its instances. The earliest open instance stands for it, or else the template.
    current: dict[str | None, _Task] = {}
    last_closed: dict[str | None, str] = {}
    for task in sorted((task for task in tasks if task.parent), key=lambda task: task.due):
        if task.status in ("completed", "deleted"):
            last_closed[task.parent] = task.due
        else:
            current.setdefault(task.parent, task)

    for task, record in zip(tasks, records, strict=True):
        if task.status == "deleted":
            context.skip_deleted(task.description)
        elif task.parent and task.status != "completed" and current[task.parent] is not task:
            context.warn("Later instances of a repeat are merged into one todo", task.description, "instance")
        elif task.status != "recurring" or task.uuid not in current:
            entry = context.add(_entry(task, by_uuid, context))
            if task.status == "recurring":
                entry.done_through = _moment(entry, "Due", last_closed.get(task.uuid, ""), context)
            note_unknown_keys(entry, record, _KNOWN, context)


def _entry(task: _Task, by_uuid: dict[str, _Task], context: ImportContext) -> Entry:
    entry = Entry(
        title=task.description,
        list_name=task.project,
        tags=_items(task.tags),
        key=task.uuid,
        comments=[
            ParsedComment(each.description, parse_iso(each.entry)) for each in task.annotations if each.description
        ],
        done=task.status == "completed",
        explicitly_open=task.status != "completed",
        done_at=parse_iso(task.end),
        added_at=parse_iso(task.entry),
    )
    read_priority(entry, task.priority.lower(), PRIORITIES, context)
    entry.due = _moment(entry, "Due", task.due, context)
    entry.someday = task.wait.startswith(_SOMEDAY)
    entry.start = None if entry.someday else _moment(entry, "Wait", task.wait, context)
    schedule_for(entry, _moment(entry, "Scheduled", task.scheduled, context), context)
    until = _moment(entry, "Until", task.until, context)
    template = by_uuid.get(task.parent or "", task)
    # Another instance stands for the repeat in the next export.
    if uuid := task.uuid if entry.done else task.parent or task.uuid:
        entry.source_id = f"taskwarrior:{uuid}"
    if task.recur and not entry.done and template.status not in ("completed", "deleted"):
        entry.repeat = _rule(task.recur.lower())
        entry.series_start = _moment(entry, "First due", template.due, context)
        if entry.repeat is None:
            context.note_unparsed(entry, "Repeat", task.recur)
    if until and entry.repeat:
        entry.repeat += f";UNTIL={until:%Y%m%d}"
    elif until:
        context.add_note(entry, "Until", until)
    for uuid in _items(task.depends):
        if uuid in by_uuid and by_uuid[uuid].status == "deleted":
            context.add_note(entry, "Blocked by", by_uuid[uuid].description, "was deleted")
        else:
            entry.blocked_by.append(uuid)
    return entry


def _items(value: list[str] | str) -> list[str]:
    return [item for item in value.split(",") if item] if isinstance(value, str) else value


def _moment(entry: Entry, label: str, text: str, context: ImportContext) -> date | None:
    moment = read_iso(entry, label, text, context)
    return moment and day_if_midnight(moment, context.zone)


def _rule(period: str) -> str | None:
    if match := _PERIOD.fullmatch(_NAMED_PERIODS.get(period, period)):
        is_minutes = match[2] == "m" and not period.startswith("p")
        return None if is_minutes else interval_rule(int(match[1] or 1), match[2])
    repeat = parse_repeat(period[:40])
    return repeat.rule if repeat else None
