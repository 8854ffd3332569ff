"""iCalendar todos (VTODO), as Apple Reminders, Thunderbird, Nextcloud and Tasks.org keep them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.dates import UTC_ZONE, instant
from duebook.domain.import_types import DUEBOOK_SOURCE
from duebook.domain.repeats.schedule import Cursor, Schedule
from duebook.domain.todo import Priority, Todo
from duebook.domain.workspace import Workspace
from duebook.formats.pipeline import ical_syntax as syntax
from duebook.formats.pipeline.date_parser import parse_iso
from duebook.formats.pipeline.export_context import ExportContext, remaining_rule, with_author
from duebook.formats.pipeline.field_parser import (
    DECLARED_FIELDS,
    read_alarm,
    read_field,
    read_priority,
    zone_named,
)
from duebook.formats.pipeline.ical_syntax import Component, Property, compact, escape, utc
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment

PRIORITIES: dict[str, Priority | None] = {"0": None, "5": "medium"}
PRIORITIES |= {digit: "high" if digit < "5" else "low" for digit in "12346789"}
PRIORITY_NUMBERS = {"high": 1, "medium": 5, "low": 9}
_IGNORED_METADATA = {"DTSTAMP", "LAST-MODIFIED", "SEQUENCE", "CLASS"}
_OWN_UID = "@duebook"
_EXTENSION = "X-DUEBOOK-"  # before the name of a field that iCalendar lacks
_EXTENSION_FIELDS = ("repeat_from", "if_missed", "skip_dates", "notify", "assignee", "streak", *DECLARED_FIELDS)
_MOST_EXDATES = 1_000
NO_ALARM = "19760401T005545Z"  # Apple's
_LONGEST_KEPT = 2_000  # an attachment can be a whole file, written out


def read(text: str, context: ImportContext) -> None:
    series: dict[str | None, tuple[Entry, timedelta]] = {}
    exceptions: defaultdict[str | None, list[tuple[Entry, date]]] = defaultdict(list)
    described: set[str] = set()
    for component, calendar in syntax.components(text):
        if component.name in ("VEVENT", "VJOURNAL"):
            context.warn("Events and journal entries are left out", component.take_text("SUMMARY"), "item")
        if component.name != "VTODO":
            continue
        entry = context.add(Entry(title=component.take_text("SUMMARY"), key=component.take_text("UID") or None))
        names = calendar.properties.get("X-WR-CALNAME") or calendar.properties.get("NAME") or [Property("", "")]
        entry.list_name = component.take_text("X-DUEBOOK-LIST") or syntax.unescape(names[0].value[:_LONGEST_KEPT])
        if entry.list_name not in described:
            described.add(entry.list_name)
            for each in (calendar.properties.get("X-WR-CALDESC") or calendar.properties.get("DESCRIPTION") or [])[:1]:
                context.add_list_note(entry.list_name, each.text)
        stands_for = _moment(entry, "Occurrence", component.take("RECURRENCE-ID"), context)
        lead = _read_dates(entry, component, context)
        _read_details(entry, component, context)
        if uid := entry.key:
            source = DUEBOOK_SOURCE + uid.removesuffix(_OWN_UID) if uid.endswith(_OWN_UID) else f"ics:{uid}"
            entry.source_id = f"{source}/{stands_for.isoformat()}" if stands_for else source
        if stands_for:
            exceptions[entry.key].append((entry, stands_for))
            if not entry.due:
                entry.due, entry.start = entry.start or stands_for, None
            entry.key, entry.repeat = None, None
        elif entry.repeat:
            series[entry.key] = entry, lead

    # An occurrence with a row of its own is a todo of its own, and the series passes over it.
    for uid in series.keys() & exceptions.keys():
        master, lead = series[uid]
        master.skipped += tuple(moment + lead for entry, moment in exceptions[uid] if not entry.is_closed)
        done = [moment + lead for entry, moment in exceptions[uid] if entry.is_closed]
        master.done_through = max(done, key=date.isoformat, default=None)
        for entry, _ in exceptions[uid]:
            entry.title = entry.title or master.title


def _read_dates(entry: Entry, component: Component, context: ImportContext) -> timedelta:
    """Gives the days from DTSTART, which the rule counts from, to the due."""
    begins = _moment(entry, "Start", component.take("DTSTART"), context)
    entry.due = _moment(entry, "Due", component.take("DUE"), context)
    entry.repeat = component.take_text("RRULE") or None
    length = syntax.duration_minutes(component.take_text("DURATION"))
    if begins and not entry.due and length and 0 < length <= limits.MINUTES:
        entry.due = begins + timedelta(minutes=length)
    elif begins and not entry.due and entry.repeat:
        entry.due = begins
        context.warn("A repeat that has only a start is due then", entry.title)
    if isinstance(entry.due, datetime) and isinstance(entry.due.tzinfo, ZoneInfo):
        entry.zone = entry.due.tzinfo
    lead = timedelta(entry.due.toordinal() - begins.toordinal() if begins and entry.due else 0)
    entry.start = begins if lead or not entry.due else None
    entry.someday = component.take_text("X-DUEBOOK-SOMEDAY") == "TRUE"
    entry.done_at = _moment(entry, "Completed", component.take("COMPLETED"), context)
    entry.added_at = _moment(entry, "Created", component.take("CREATED"), context)

    names_days = entry.repeat and "BY" in entry.repeat.upper()
    if names_days and lead:
        context.add_note(entry, "Repeat counted from the start", entry.repeat, "now counts from the due")
    if names_days and isinstance(entry.due, datetime) and entry.due.tzinfo is UTC:
        entry.zone = None if entry.due.astimezone(context.zone).date() == entry.due.date() else UTC_ZONE
    days = (each._replace(value=item) for each in component.take_all("EXDATE") for item in each.items())
    entry.skipped = tuple(moment + lead for day in days if (moment := _moment(entry, "Except on", day, context)))
    return lead


def _read_details(entry: Entry, component: Component, context: ImportContext) -> None:
    entry.notes[:0] = [each.text for name in ("DESCRIPTION", "URL") for each in component.take_all(name)]
    entry.comments = [
        ParsedComment(each.text, parse_iso(each.parameter("X-AT"))) for each in component.take_all("COMMENT")
    ]
    order = component.take_text("X-APPLE-SORT-ORDER")
    entry.order = float(order) if order.removeprefix("-").isdecimal() else None
    entry.tags = [tag for each in component.take_all("CATEGORIES") for tag in each.items()]
    read_priority(entry, component.take_text("PRIORITY").strip(), PRIORITIES, context)
    status, percent = component.take_text("STATUS").strip().upper(), component.take_text("PERCENT-COMPLETE").strip()
    entry.done = status == "COMPLETED" if status else percent == "100"
    entry.cancelled, entry.explicitly_open = status == "CANCELLED", status in ("NEEDS-ACTION", "IN-PROCESS")
    if status not in ("", "COMPLETED", "CANCELLED", "NEEDS-ACTION"):
        context.add_note(entry, "Status", status.lower())
    if not entry.is_closed and percent not in ("", "0"):
        context.add_note(entry, "Progress", f"{percent}%")
    for related in component.take_all("RELATED-TO"):
        kind = related.parameter("RELTYPE").upper()
        if kind in ("", "PARENT"):
            entry.parent_key = related.text
        elif kind == "DEPENDS-ON":
            entry.blocked_by.append(related.text)
        elif kind not in ("CHILD", "SIBLING"):  # the other todo says the same
            context.add_note(entry, f"Related ({kind.lower()})", related.text)
    entry.minutes = syntax.duration_minutes(component.take_text("ESTIMATED-DURATION"))
    component.take("X-DUEBOOK-VERSION")  # of a todo that was saved from a CalDAV client
    for name in component.properties:
        if name.startswith(_EXTENSION) and (text := component.take_text(name)):
            read_field(entry, name.removeprefix(_EXTENSION).lower().replace("-", "_"), text, context)
    for part in component.parts:
        if trigger := part.take("TRIGGER"):
            _read_alarm(entry, trigger, context)
    for name, unused in component.properties.items():
        if unused and name not in _IGNORED_METADATA and not name.startswith("X-"):
            for each in unused:
                too_long = name == "ATTACH" and len(each.value) > _LONGEST_KEPT
                context.add_note(
                    entry, name.capitalize(), "(a file, which stays in the export)" if too_long else each.text
                )


def _read_alarm(entry: Entry, trigger: Property, context: ImportContext) -> None:
    rings = parse_iso(trigger.value)
    if not isinstance(rings, datetime):
        after = syntax.duration_minutes(trigger.value)
        if after is not None and trigger.parameter("RELATED").upper() != "END" and entry.start:
            start = entry.start if isinstance(entry.start, datetime) else datetime.combine(entry.start, time.min)
            entry.remind_at.append(start + timedelta(minutes=max(-limits.MINUTES, min(after, limits.MINUTES))))
        else:
            read_alarm(entry, after, trigger.value, context)
    elif (entry.key or "").endswith(_OWN_UID) or not (isinstance(entry.due, datetime) and rings.tzinfo):
        entry.remind_at += [rings] if trigger.value != NO_ALARM else []
    elif trigger.value != NO_ALARM:
        # Apple writes each alarm as an instant, and moves it along with a repeat.
        after = (rings - instant(entry.due.date(), entry.due.timetz(), context.zone)) // timedelta(minutes=1)
        read_alarm(entry, after, trigger.value, context)


def _moment(entry: Entry, label: str, found: Property | None, context: ImportContext) -> date | None:
    if found is None:
        return None
    moment = parse_iso(found.value.strip())
    if moment is None:
        context.note_unparsed(entry, label, found.value)
    elif isinstance(moment, datetime) and not moment.tzinfo and (name := found.parameter("TZID")):
        if zone := zone_of_tzid(name):
            return moment.replace(tzinfo=zone)
        context.add_note(entry, "Time zone", name, "is unknown, so times are read in yours")
    return moment


@lru_cache(maxsize=256)
def zone_of_tzid(name: str) -> ZoneInfo | None:
    """By its IANA name, which older apps put at the end of a path, or by its Windows name."""
    steps = name.split("/")
    for count in (3, 2, 1):
        if zone := zone_named("/".join(steps[-count:])):
            return zone
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    return zone_named(WINDOWS_TO_OLSON.get(name))


def write(context: ExportContext) -> Iterator[str]:
    stamp = f"DTSTAMP:{utc(context.workspace.now)}"
    zones: set[str] = set()
    todos = [syntax.join(_vtodo(todo, depth, stamp, context, zones)) for todo, depth in context.todos()]
    yield syntax.calendar([], [*(vtimezone(name, context.workspace.now.year) for name in sorted(zones)), *todos])


def _vtodo(todo: Todo, depth: int, stamp: str, context: ExportContext, zones: set[str]) -> list[str]:
    lines = ["BEGIN:VTODO", f"UID:{todo.id}{_OWN_UID}", stamp, f"SUMMARY:{escape(todo.title)}"]
    moment = context.local_due(todo) or todo.due_on
    due = date_value(moment, zones if todo.repeat else None) if moment else ""
    # A rule counts from DTSTART, which must also be of the due's kind and not after it.
    starts_earlier = todo.start and todo.due_on and todo.start < todo.due_on and not todo.repeat
    start = "DTSTART" if starts_earlier else "X-DUEBOOK-START"
    fields = context.fields(todo)
    optional = (
        due and f"DUE{due}",
        due and todo.repeat and f"DTSTART{due}",
        todo.start and f"{start};VALUE=DATE:{compact(todo.start)}",
        todo.deadline and f"X-DUEBOOK-DEADLINE;VALUE=DATE:{compact(todo.deadline)}",
        todo.repeat and f"RRULE:{remaining_rule(todo)}",
        todo.priority and f"PRIORITY:{PRIORITY_NUMBERS[todo.priority]}",
        todo.tags and f"CATEGORIES:{','.join(map(escape, todo.tags))}",
        todo.notes and f"DESCRIPTION:{escape(todo.notes)}",
        todo.minutes and f"ESTIMATED-DURATION:PT{todo.minutes}M",
        depth and f"RELATED-TO:{todo.parent_id}{_OWN_UID}",
        todo.rotation and f"X-DUEBOOK-ROTATE:{','.join(map(escape, context.rotation(todo)))}",
        todo.section and f"X-DUEBOOK-SECTION:{escape(todo.section)}",
        todo.someday and "X-DUEBOOK-SOMEDAY:TRUE",
        todo.completed_at and f"COMPLETED:{utc(todo.completed_at)}",
    )
    lines += [line for line in optional if line]
    for name in filter(fields.get, _EXTENSION_FIELDS):
        lines.append(f"{_EXTENSION}{name.upper().replace('_', '-')}:{escape(fields[name])}")
    skipped = islice(skipped_occurrences(todo, context.workspace), _MOST_EXDATES)
    lines += [f"EXDATE{date_value(each, zones)}" for each in skipped]
    lines += [f"RELATED-TO;RELTYPE=DEPENDS-ON:{blocker}{_OWN_UID}" for blocker in context.blockers(todo)]
    lines += [
        f"COMMENT;X-AT={utc(each.made_at)}:{escape(with_author(by, each))}" for by, each in context.comments(todo)
    ]
    lines.append(f"STATUS:{'CANCELLED' if todo.cancelled else 'COMPLETED' if todo.completed_at else 'NEEDS-ACTION'}")
    lines.append(f"X-DUEBOOK-LIST:{escape(context.list_name(todo.list_id))}")
    if todo.remind:
        lines += syntax.alarm(f"TRIGGER;RELATED=END:-PT{todo.remind}M", todo.title)
    return [*lines, *syntax.alarms_at(todo.remind_at, todo.title), "END:VTODO"]


def skipped_occurrences(todo: Todo, workspace: Workspace) -> Iterator[date]:
    """The occurrences that `skip_dates` takes out. Other apps know no ranges."""
    if todo.skip_dates and todo.repeat and todo.series:
        schedule = Schedule(replace(todo, skip_dates=(), excused=()), workspace.zone, workspace.today)
        for first, last in todo.skip_dates:
            for each in schedule.after(max(schedule.scheduled, Cursor(first))):
                if each.series.scheduled > last:
                    break
                yield each.due_at.astimezone(schedule.clocks) if each.due_at else each.due


def date_value(moment: date, zones: set[str] | None) -> str:
    """A property's parameters and value. With `zones`, which collects them, a time is on its zone's clocks."""
    if not isinstance(moment, datetime):
        return f";VALUE=DATE:{compact(moment)}"
    if zones is None or moment.fold:
        return f":{utc(moment)}"
    zones.add(str(moment.tzinfo))
    return f";TZID={moment.tzinfo}:{compact(moment)}"


@lru_cache(maxsize=64)
def vtimezone(name: str, year: int) -> str:
    from icalendar import Timezone

    years = {"first_date": date(year - 10, 1, 1), "last_date": date(year + 20, 1, 1)}
    return str(Timezone.from_tzinfo(ZoneInfo(name), name, **years).to_ical().decode())
