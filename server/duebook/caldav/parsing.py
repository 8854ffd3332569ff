"""Reading the calendar resource that a client sends."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from io import StringIO

from dateutil.tz import tzical
from msgspec import Struct

from duebook.caldav.dav_xml import CALDAV, DavError
from duebook.caldav.rendering import day_of
from duebook.caldav.values import NOT_XML, SPELLING, STAMP_PROPERTY, Alarm, Values, mark, start_spelling
from duebook.domain import limits
from duebook.domain.dates import within_range
from duebook.domain.errors import BadRepeat, Refused
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.text import distinct_tags, one_line
from duebook.domain.workspace import Workspace
from duebook.formats.apps.ical import NO_ALARM, PRIORITIES, PRIORITY_NUMBERS, zone_of_tzid
from duebook.formats.pipeline import ical_syntax as syntax
from duebook.formats.pipeline.date_parser import parse_iso
from duebook.formats.pipeline.ical_syntax import Component, Property

RESOURCE_BYTES = 1024 * 1024
NAME_CHARACTERS = 255  # of a UID, or a step of an address
_MOST_INSTANCES = 400
_MOST_ZONE_RULES = 20
_REWRITTEN = ("UID", "DTSTAMP", "CREATED", "LAST-MODIFIED")
_ORDER = re.compile(r"-?[0-9]{1,18}")
# What a zone's changes look like. Another rule could take any time to follow.
_ZONE_RULE = re.compile(r"FREQ=YEARLY(;(BYMONTH=([1-9]|1[0-2])|BYDAY=[-+]?[1-4][A-Z]{2}|INTERVAL=1|UNTIL=\w+)){0,4}")


class SentAlarm(Struct):
    rings: Alarm | None  # None if Duebook has no such reminder
    key: str
    text: str


class Sent(Struct):
    """One VTODO."""

    values: Values
    alarms: list[SentAlarm]
    stamp: str
    completed_at: datetime | None
    stands_for: date | None  # RECURRENCE-ID
    lead: timedelta  # from the day of DTSTART, which a rule counts from, to that of the due


class Upload(Struct):
    uid: str
    todo: Sent
    instances: list[Sent]  # single occurrences of its series
    is_from_apple: bool
    is_from_tasks_org: bool


def invalid(text: str, condition: str = "valid-calendar-data") -> DavError:
    return DavError(403, text, CALDAV + condition)


def read_components(text: str) -> list[tuple[Component, Component]]:
    return list(syntax.components(re.sub(r"\r\n?", "\n", NOT_XML.sub(" ", text))))


def parse_upload(body: bytes, list_id: str, workspace: Workspace) -> Upload:
    try:
        # A fold may lie inside a character.
        found = read_components(re.sub(rb"\r?\n[ \t]", b"", body).decode("utf-8-sig"))
    except (UnicodeDecodeError, Refused) as error:
        raise invalid(str(error) if isinstance(error, Refused) else "The todo is not UTF-8.") from None
    todos = [each for each, _ in found if each.name != "VTIMEZONE"]
    if any(each.name != "VTODO" for each in todos):
        raise invalid("Duebook keeps only todos.", "supported-calendar-component")
    uids = {each.take_text("UID").strip() for each in todos}
    if len(uids) != 1 or not 0 < len(uid := uids.pop()) <= NAME_CHARACTERS:
        raise invalid(f"Send one todo, with a UID of at most {NAME_CHARACTERS} characters.")
    if len(todos) > _MOST_INSTANCES:
        raise invalid(f"A todo may come with at most {_MOST_INSTANCES} occurrences.", "max-instances")
    reader = Reader(workspace, [each for each, _ in found if each.name == "VTIMEZONE"])
    first, *instances = sorted(
        (reader.read(each, list_id) for each in todos), key=lambda sent: str(sent.stands_for or "")
    )
    if not all(each.stands_for for each in instances):
        raise invalid("Send one todo in each resource.", "valid-calendar-object-resource")
    product = found[0][1].take_text("PRODID")
    return Upload(uid, first, instances, "Apple" in product, "tasks.org" in product)


class Reader:
    def __init__(self, workspace: Workspace, zones: list[Component]) -> None:
        self._workspace = workspace
        self._definitions = {each.take_text("TZID"): each for each in zones}
        self._zones: dict[str, tzinfo | None] = {}

    def read(self, component: Component, list_id: str) -> Sent:
        values = Values(list_id, extras={})
        stamp, stands_for = component.take_text(STAMP_PROPERTY), self.moment(component.take("RECURRENCE-ID"))
        completed = self.moment(component.take("COMPLETED"))
        _read_text(component, values)
        _read_status(component, values, is_dated=bool(completed))
        begins = self._read_dates(component, values)
        lead = day_of(values.due) - day_of(begins) if begins and values.due else timedelta()
        self._read_rule(component, values, lead)
        alarms = [self._alarm(part, values, begins) for part in component.parts if part.name == "VALARM"]
        for name, properties in component.properties.items():
            if properties and name not in _REWRITTEN:
                values.extras[name] = "\n".join(f"{name}{each.parameters}:{each.value}" for each in properties)
        for part in component.parts:
            if part.name != "VALARM":
                values.extras[_key_of(part)] = _text_of(part)
        done_at = completed if isinstance(completed, datetime) and completed.tzinfo else None
        return Sent(values, alarms, stamp, done_at, stands_for, lead)

    def moment(self, found: Property | None) -> date | None:
        if found is None:
            return None
        if (moment := parse_iso(found.value.strip())) is None:
            raise invalid(f"{found.value[:40]!r} is not a date between 1900 and 2999.")
        if not isinstance(moment, datetime):
            return moment
        if moment.tzinfo:
            return moment.astimezone(self._workspace.zone)
        own_zone = self._workspace.zone if self._workspace.zone_name else None
        return moment.replace(tzinfo=self._zone(found.parameter("TZID")) or own_zone)

    def _zone(self, name: str) -> tzinfo | None:
        if name and name not in self._zones:
            self._zones[name] = zone_of_tzid(name) or _defined_zone(self._definitions.get(name))
            if not self._zones[name]:
                raise invalid(f"The time zone {name[:40]!r} is unknown.")
        return self._zones.get(name)

    def _read_dates(self, component: Component, values: Values) -> date | None:
        begins, due = self.moment(component.take("DTSTART")), self.moment(component.take("DUE"))
        length = syntax.duration_minutes(component.take_text("DURATION"))
        if begins and not due and length and 0 < length <= limits.MINUTES:
            due = begins + timedelta(minutes=length)
        elif begins and not due and "RRULE" in component.properties:
            due = begins
        for moment in filter(None, (begins, due)):  # as the user will be shown it
            within_range(
                day_of(
                    moment.astimezone(self._workspace.zone)
                    if isinstance(moment, datetime) and moment.tzinfo
                    else moment
                )
            )
        values.due = due.replace(second=0, microsecond=0) if isinstance(due, datetime) else due
        if begins and not (due and day_of(begins) >= day_of(due)):
            values.start = day_of(begins)
        if begins and (isinstance(begins, datetime) == isinstance(due, datetime) or not due):
            values.extras[start_spelling(values)] = begins.isoformat()
        return begins

    def _read_rule(self, component: Component, values: Values, lead: timedelta) -> None:
        """A rule that Duebook cannot run stays among the extras."""
        if len(rules := component.properties.get("RRULE", [])) != 1:
            return
        try:
            values.repeat = parse_rule(rules[0].value).text
        except BadRepeat:
            return
        del component.properties["RRULE"]
        moments = (
            self.moment(each._replace(value=item)) for each in component.take_all("EXDATE") for item in each.items()
        )
        values.skipped = tuple(dict.fromkeys(day_of(each) + lead for each in moments if each))[-limits.SKIP_DATES :]

    def _alarm(self, part: Component, values: Values, begins: date | None) -> SentAlarm:
        alarm = SentAlarm(None, _key_of(part), _text_of(part))
        trigger, is_plain = part.take("TRIGGER"), part.take_text("ACTION") in ("DISPLAY", "AUDIO")
        if (
            not (trigger and is_plain)
            or trigger.value == NO_ALARM
            or {"REPEAT", "X-APPLE-PROXIMITY"} & {*part.properties}
        ):
            return alarm
        if isinstance(moment := parse_iso(trigger.value), datetime):
            alarm.rings = moment.replace(tzinfo=moment.tzinfo or UTC, second=0)
        elif values.due and (trigger.parameter("RELATED").upper() == "END" or begins in (None, values.due)):
            after = syntax.duration_minutes(trigger.value)
            alarm.rings = -after if after is not None and -limits.MINUTES <= after <= 0 else None
        return alarm


def _read_text(component: Component, values: Values) -> None:
    values.title = one_line(component.take_text("SUMMARY")) or None
    values.notes = component.take_text("DESCRIPTION").strip() or None
    tags = (one_line(tag) for each in component.take_all("CATEGORIES") for tag in each.items())
    values.tags = distinct_tags(filter(None, tags))
    related = component.properties.get("RELATED-TO", [])
    if parent := next((each for each in related if each.parameter("RELTYPE").upper() in ("", "PARENT")), None):
        related.remove(parent)
        values.parent = parent.text.strip() or None
    for what, text, most in (
        ("A title", values.title, limits.TITLE_CHARACTERS),
        ("The notes", values.notes, limits.NOTES_CHARACTERS),
        ("A tag", max(values.tags, key=len, default=""), limits.NAME_CHARACTERS),
        ("A UID", values.parent, NAME_CHARACTERS),
    ):
        if len(text or "") > most:
            raise invalid(f"{what} may have at most {most:,} characters.", "max-resource-size")
    order = component.take_text("X-APPLE-SORT-ORDER").strip()
    values.order = int(order) if _ORDER.fullmatch(order) else None
    number = component.take_text("PRIORITY").strip()
    values.priority = PRIORITIES.get(number)
    if values.priority and number != str(PRIORITY_NUMBERS[values.priority]):
        values.extras[SPELLING + mark("priority", values.priority)] = f"PRIORITY:{number}"


def _read_status(component: Component, values: Values, *, is_dated: bool) -> None:
    status, percent = component.take_text("STATUS").strip().upper(), component.take_text("PERCENT-COMPLETE").strip()
    is_begun = re.fullmatch("[1-9][0-9]?", percent)
    if status == "CANCELLED":
        values.status = "cancelled"
    elif status == "COMPLETED" or (not status and (is_dated or percent == "100")):
        values.status = "completed"
    elif status == "IN-PROCESS" or is_begun:
        line = "STATUS:IN-PROCESS" if status == "IN-PROCESS" else "STATUS:NEEDS-ACTION"
        values.extras[SPELLING + mark("status", "open")] = f"{line}\nPERCENT-COMPLETE:{percent}" if is_begun else line


def _key_of(part: Component) -> str:
    telling = (each.value for name in ("UID", "ACTION", "TRIGGER") for each in part.properties.get(name, []))
    return " ".join((part.name, *telling))


def _text_of(part: Component) -> str:
    lines = (f"{name}{each.parameters}:{each.value}" for name, found in part.properties.items() for each in found)
    return "\n".join((f"BEGIN:{part.name}", *lines, *map(_text_of, part.parts), f"END:{part.name}"))


def _defined_zone(definition: Component | None) -> tzinfo | None:
    """Not through the icalendar package, which would remember one user's definition for everybody."""
    if not definition or len(definition.parts) > _MOST_ZONE_RULES:
        return None
    lines = ["BEGIN:VTIMEZONE", "TZID:own"]
    for part in definition.parts:
        given = {name: part.take_text(name) for name in ("DTSTART", "RRULE", "TZOFFSETFROM", "TZOFFSETTO")}
        if given["RRULE"] and not _ZONE_RULE.fullmatch(given["RRULE"]):
            return None
        lines += [f"BEGIN:{part.name}", *(f"{name}:{one_line(text)}" for name, text in given.items() if text)]
        lines += [*(f"RDATE:{each.value}" for each in part.take_all("RDATE")), f"END:{part.name}"]
    try:
        zone: tzinfo | None = tzical(StringIO("\n".join([*lines, "END:VTIMEZONE"]))).get()
        datetime(2000, 1, 1, tzinfo=zone).utcoffset()
    except (ValueError, TypeError, IndexError, OverflowError):
        return None
    return zone
