"""The filter of a calendar-query (RFC 4791, sections 9.7 and 9.9)."""

from datetime import UTC, date, datetime, time
from xml.etree.ElementTree import Element

from duebook.caldav.dav_xml import CALDAV, DavError
from duebook.caldav.parsing import Reader, read_components
from duebook.caldav.rendering import Shown
from duebook.domain.workspace import Workspace
from duebook.formats.pipeline.ical_syntax import Component

_MOST_TESTS = 30
_COMPONENT, _ABSENT = CALDAV + "comp-filter", CALDAV + "is-not-defined"


class Filter:
    def __init__(self, query: Element, workspace: Workspace) -> None:
        self._tests, self._workspace = query.findall(f"{CALDAV}filter/{_COMPONENT}/{_COMPONENT}"), workspace
        if sum(1 for test in self._tests for _ in test.iter()) > _MOST_TESTS:
            raise DavError(403, f"A filter has at most {_MOST_TESTS} elements.", CALDAV + "supported-filter")
        self._takes_all = all(_name(test) == "VTODO" and not len(test) for test in self._tests)

    def matches(self, shown: Shown) -> bool:
        if self._takes_all:
            return True
        calendar = Component("VCALENDAR", {}, [each for each, _ in read_components(shown.text)])
        return all(self._passes(calendar, test) for test in self._tests)

    def _passes(self, component: Component, test: Element) -> bool:
        is_absent = test.find(_ABSENT) is not None
        if test.tag == _COMPONENT:
            parts = [part for part in component.parts if part.name == _name(test)]
            return not parts if is_absent else any(all(self._passes(part, each) for each in test) for part in parts)
        if test.tag == CALDAV + "time-range":
            return component.name != "VTODO" or self._overlaps(component, *_range(test))
        found = component.properties.get(_name(test), [])
        if is_absent:
            return not found
        if (span := test.find(CALDAV + "time-range")) is not None:
            start, end = _range(span)
            return (moment := self._moment(component, _name(test))) is not None and start <= moment < end
        return any(all(_has_text(each.text, match) for match in test.findall(CALDAV + "text-match")) for each in found)

    def _moment(self, component: Component, name: str) -> datetime | None:
        moment: date | None = Reader(self._workspace, []).moment(next(iter(component.properties.get(name, [])), None))
        if moment and not isinstance(moment, datetime):
            moment = datetime.combine(moment, time.min)
        return moment.replace(tzinfo=moment.tzinfo or self._workspace.zone) if isinstance(moment, datetime) else None

    def _overlaps(self, todo: Component, start: datetime, end: datetime) -> bool:
        begins, due, done, made = (self._moment(todo, name) for name in ("DTSTART", "DUE", "COMPLETED", "CREATED"))
        if begins and "RRULE" in todo.properties:
            return end > begins
        if begins and due:
            return (start < due or start <= begins) and (end > begins or end >= due)
        if begins or due:
            return start <= begins < end if begins else due is not None and start < due <= end
        if done and made:
            return start <= max(made, done) and end >= min(made, done)
        return not made or end > made


def _name(test: Element) -> str:
    return test.get("name", "").upper()


def _has_text(value: str, match: Element) -> bool:
    wanted = match.text or ""
    is_there = wanted in value if match.get("collation") == "i;octet" else wanted.casefold() in value.casefold()
    return is_there != (match.get("negate-condition") == "yes")


def _range(span: Element) -> tuple[datetime, datetime]:
    try:
        start, end = (datetime.fromisoformat(span.get(*each)) for each in (("start", "10000101"), ("end", "90000101")))
    except ValueError:
        raise DavError(403, "A time range takes instants, like 20310314T090000Z.", CALDAV + "valid-filter") from None
    return start.replace(tzinfo=UTC), end.replace(tzinfo=UTC)
