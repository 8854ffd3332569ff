"""A todo as the calendar resource that one user is shown."""

from datetime import date, datetime, time
from itertools import islice
from typing import NamedTuple

from duebook.caldav.values import (
    NOT_XML,
    ORDER_SCALE,
    SPELLING,
    STAMP_PROPERTY,
    Alarm,
    Stamp,
    Values,
    as_text,
    mark,
    start_spelling,
)
from duebook.db.caldav import Resource
from duebook.domain import limits
from duebook.domain.edits.scheduling import clocks_of
from duebook.domain.reminders import recipients_of
from duebook.domain.text import sha256_hex
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace
from duebook.formats.apps.ical import PRIORITY_NUMBERS, date_value, skipped_occurrences, vtimezone
from duebook.formats.pipeline import ical_syntax as syntax
from duebook.formats.pipeline.export_context import remaining_rule

_STATUS_LINES = {
    "open": "STATUS:NEEDS-ACTION",
    "completed": "STATUS:COMPLETED\nPERCENT-COMPLETE:100",
    "cancelled": "STATUS:CANCELLED",
}


class Shown(NamedTuple):
    resource: Resource
    text: str
    stamp: str

    @property
    def etag(self) -> str:
        """Of the text, so that a comment or a claim does not make a client's next write fail."""
        return f'"{sha256_hex(self.text)[:20]}"'


def shown_time(moment: datetime, todo: Todo, workspace: Workspace) -> datetime:
    local = moment.astimezone(clocks_of(todo, workspace.zone))
    return local.replace(tzinfo=None) if todo.floating_for and not workspace.zone_name else local


def shown_due(todo: Todo, workspace: Workspace) -> date | None:
    return shown_time(todo.due_at, todo, workspace) if todo.due_at else todo.due_on


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def is_reminded(todo: Todo, workspace: Workspace) -> bool:
    return len(workspace.lists[todo.list_id].members) < 2 or workspace.profile.user_id in recipients_of(todo, workspace)


def values_of(resource: Resource, workspace: Workspace) -> Values:
    todo = resource.todo
    due = shown_due(todo, workspace)
    values = Values(
        todo.list_id,
        todo.title,
        todo.notes,
        due,
        priority=todo.priority,
        status="cancelled" if todo.cancelled else "completed" if todo.completed_at else "open",
        # A client would go on with the rule of an occurrence that the series has left behind.
        repeat=remaining_rule(todo) if due and not todo.next_id else None,
        parent=resource.parent_uid,
        order=int((todo.order or 0) * ORDER_SCALE),
        tags=todo.tags,
        extras=resource.extras,
    )
    if todo.start and not (due and todo.start >= day_of(due)):
        values.start = todo.start
        # A rule counts from DTSTART, so one that names days shows no start, unless the client itself gave it.
        if values.repeat and "BY" in values.repeat and start_spelling(values) not in values.extras:
            values.start = None
    if values.repeat and todo.skip_dates:
        days = map(day_of, islice(skipped_occurrences(todo, workspace), limits.SKIP_DATES))
        values.skipped = tuple(dict.fromkeys(days))
    if not todo.completed_at and is_reminded(todo, workspace):
        leads = (0 if todo.due_at else None, todo.remind if due else None)
        values.alarms = (*dict.fromkeys(lead for lead in leads if lead is not None), *todo.remind_at)
    return values


def render(resource: Resource, workspace: Workspace) -> Shown:
    todo, values = resource.todo, values_of(resource, workspace)
    stamp, made = str(Stamp.of(todo.id, values)), syntax.utc(todo.added_at or workspace.now)
    zones: set[str] = set()
    priority = values.priority and f"PRIORITY:{PRIORITY_NUMBERS[values.priority]}"
    lines = [
        "BEGIN:VTODO",
        f"UID:{syntax.escape(resource.uid)}",
        f"DTSTAMP:{made}",
        f"CREATED:{made}",
        f"SUMMARY:{as_text(todo.title)}",
        values.notes and f"DESCRIPTION:{as_text(values.notes)}",
        *_date_lines(values, zones),
        priority and _spelled(values, "priority", values.priority, priority),
        values.tags and f"CATEGORIES:{','.join(map(as_text, values.tags))}",
        _spelled(values, "status", values.status, _STATUS_LINES[values.status]),
        todo.completed_at and f"COMPLETED:{syntax.utc(todo.completed_at)}",
        values.parent and f"RELATED-TO;RELTYPE=PARENT:{syntax.escape(values.parent)}",
        f"X-APPLE-SORT-ORDER:{values.order}",
        f"{STAMP_PROPERTY}:{stamp}",
        *_extra_lines(values),
        *(_spelled(values, "alarms", alarm, alarm_text(alarm, todo.title)) for alarm in values.alarms),
        "END:VTODO",
    ]
    body = syntax.join("\n".join(line for line in lines if line).split("\n"))
    decade = (values.due or workspace.now).year // 10 * 10 if zones else 0
    return Shown(resource, syntax.calendar([], [*(vtimezone(name, decade) for name in sorted(zones)), body]), stamp)


def _spelled(values: Values, field: str, value: object, usual: str) -> str:
    return values.extras.get(SPELLING + mark(field, value), usual) if values.extras else usual


def _date_lines(values: Values, zones: set[str]) -> list[str]:
    due, begins = values.due, values.start or (values.due if values.repeat else None)
    if values.extras and (given := values.extras.get(start_spelling(values))):
        begins = datetime.fromisoformat(given) if "T" in given else date.fromisoformat(given)
    if begins and isinstance(due, datetime):  # DTSTART must be of the due's kind
        if not isinstance(begins, datetime):
            begins = datetime.combine(begins, time.min, due.tzinfo)
        elif begins.tzinfo and due.tzinfo:
            begins = begins.astimezone(due.tzinfo)

    def line(name: str, moment: date) -> str:
        if isinstance(moment, datetime) and not moment.tzinfo:
            return f"{name}:{syntax.compact(moment)}"
        is_utc = isinstance(moment, datetime) and str(moment.tzinfo).startswith("UTC")
        return name + date_value(moment, None if is_utc else zones)

    lines = [line(name, moment) for name, moment in (("DTSTART", begins), ("DUE", due)) if moment]
    if values.repeat and begins and due:
        lines.append(f"RRULE:{values.repeat}")
        lines += [line("EXDATE", begins + (day - day_of(due))) for day in values.skipped]
    return lines


def _extra_lines(values: Values) -> list[str]:
    replaced = ("RRULE", "EXDATE") if values.repeat else ()
    texts = [text for key, text in values.extras.items() if not key.startswith(SPELLING) and key not in replaced]
    return sorted(texts, key=lambda text: (text.startswith("BEGIN:"), text))


def alarm_text(alarm: Alarm, title: str) -> str:
    if isinstance(alarm, datetime):
        return "\n".join(syntax.alarms_at((alarm,), NOT_XML.sub(" ", title)))
    return "\n".join(
        syntax.alarm(f"TRIGGER;RELATED=END:{f'-PT{alarm}M' if alarm else 'PT0S'}", NOT_XML.sub(" ", title))
    )
