"""A todo as the calendar resource that one user is shown."""

from datetime import date, datetime, time
from functools import cached_property
from hashlib import sha256
from itertools import islice

from msgspec import json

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
from duebook.domain.overdue import waits_until
from duebook.domain.reminders import recipients_of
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


class Shown:
    """A listing needs only the ETag, so the text is written when it is asked for."""

    def __init__(self, resource: Resource, workspace: Workspace) -> None:
        self.resource, self._values = resource, values_of(resource, workspace)

    @property
    def etag(self) -> str:
        """Of what is shown, so that a comment or a claim does not make a client's next write fail."""
        todo, values = self.resource.todo, self._values
        content = (todo.id, self.resource.uid, todo.completed_at, values, str(getattr(values.due, "tzinfo", "")))
        return f'"{sha256(json.encode(content)).hexdigest()[:20]}"'

    @cached_property
    def stamp(self) -> str:
        return str(Stamp.of(self.resource.todo, self._values))

    @cached_property
    def text(self) -> str:
        return _render(self.resource, self._values, self.stamp)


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
        held_until = max(waits_until(todo, {}, workspace.lists[todo.list_id]), resource.parents_start or date.min)
        leads = (0 if todo.due_at else None, todo.remind) if due and held_until <= day_of(due) else ()
        values.alarms = (*dict.fromkeys(lead for lead in leads if lead is not None), *todo.remind_at)
    return values


def _render(resource: Resource, values: Values, stamp: str) -> str:
    todo = resource.todo
    assert todo.added_at
    made = syntax.utc(todo.added_at)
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
    decade = (values.due or todo.added_at).year // 10 * 10
    return syntax.calendar([], [*(vtimezone(name, decade) for name in sorted(zones)), body])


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
