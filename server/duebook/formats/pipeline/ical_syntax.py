"""iCalendar's syntax (RFC 5545), line by line.

The icalendar package takes 13 s to read 50,000 todos and 7 s to write them, so the tests use it to check this instead.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from duebook.domain.errors import Refused
from duebook.formats.pipeline.import_context import lines_of

_WIDTH = 75
_DEEPEST = 10
_MOST_PROPERTIES = 10_000
_FOLD = re.compile(r"\n[ \t]")
_LINE = re.compile(r'([\w.-]+)((?:;(?:[^":\n]++|"[^"\n]*+")*+)?):(.*)')
_PARAMETER = re.compile(r';([\w-]+)=(?:"([^"]*)"|([^;]*))')
_ESCAPED = re.compile(r"\\([\\;,:nN])")
_LIST_ITEM = re.compile(r"(?:\\.|[^,\\])+")
_NEEDS_ESCAPE = re.compile(r"\r\n|[\\;,\x00-\x08\x0a-\x1f\x7f]")
_ESCAPES = {"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n", "\r": "\\n", "\r\n": "\\n"}


class Property(NamedTuple):
    value: str
    parameters: str

    @property
    def text(self) -> str:
        return unescape(self.value)

    def items(self) -> list[str]:
        return [unescape(item) for item in _LIST_ITEM.findall(self.value)]

    def parameter(self, name: str) -> str:
        found = (match for match in _PARAMETER.findall(self.parameters) if match[0].upper() == name)
        return next((quoted or bare for _, quoted, bare in found), "")


class Component(NamedTuple):
    name: str
    properties: dict[str, list[Property]]
    parts: list["Component"]

    def take(self, name: str) -> Property | None:
        """Remove and give the first such property, so that what is left at the end is what was not used."""
        found = self.properties.get(name)
        return found.pop(0) if found else None

    def take_text(self, name: str) -> str:
        found = self.take(name)
        return found.text if found else ""

    def take_all(self, name: str) -> list[Property]:
        return self.properties.pop(name, [])


def components(text: str) -> Iterator[tuple[Component, Component]]:
    """Each component directly inside a calendar as it ends, with that calendar."""
    inside: list[Component] = []
    count = 0
    for line in lines_of(_FOLD.sub("", text)):
        match = _LINE.match(line)
        if not match:
            if line.strip() and inside:
                raise Refused(f"The calendar has a line that is not iCalendar: {line.strip()[:40]!r}.")
            continue
        name, parameters, value = match.groups()
        name = name.upper()
        count += 1
        if count > _MOST_PROPERTIES or len(inside) > _DEEPEST:
            raise Refused(f"An item of the calendar has over {_MOST_PROPERTIES:,} lines or {_DEEPEST} levels.")
        if name == "BEGIN":
            inside.append(Component(value.strip().upper(), {}, []))
        elif name == "END" and inside:
            ended = inside.pop()
            if ended.name != value.strip().upper():
                raise Refused(f"The calendar's {ended.name[:20]} is never ended. Export it again.")
            if len(inside) > 1:
                inside[-1].parts.append(ended)
            elif inside:
                count = 0
                yield ended, inside[0]
        elif inside:
            inside[-1].properties.setdefault(name, []).append(Property(value, parameters))
    if inside:
        raise Refused("The calendar is cut off before its end. Export it again.")


def unescape(value: str) -> str:
    return _ESCAPED.sub(lambda match: "\n" if match[1] in "nN" else match[1], value) if "\\" in value else value


def escape(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: _ESCAPES.get(match[0], " "), text)


@lru_cache(maxsize=256)
def duration_minutes(duration: str) -> int | None:
    from icalendar import vDuration

    try:
        return int(vDuration.from_ical(duration.strip().upper()) / timedelta(minutes=1))  # type: ignore[no-untyped-call]
    except (ValueError, OverflowError):
        return None


def compact(moment: date) -> str:
    """A day, or a time's clock reading."""
    return moment.isoformat()[:19].replace("-", "").replace(":", "")


def utc(moment: datetime) -> str:
    return compact(moment.astimezone(UTC)) + "Z"


def alarm(trigger: str, title: str) -> list[str]:
    return ["BEGIN:VALARM", "ACTION:DISPLAY", f"DESCRIPTION:{escape(title)}", trigger, "END:VALARM"]


def alarms_at(moments: tuple[datetime, ...], title: str) -> list[str]:
    return [line for moment in moments for line in alarm(f"TRIGGER;VALUE=DATE-TIME:{utc(moment)}", title)]


def join(lines: list[str]) -> str:
    """Lines as they go into a file: folded at 75 bytes, between characters."""
    return "\r\n".join([line if len(line.encode()) <= _WIDTH else _fold(line) for line in lines]) + "\r\n"


def _fold(line: str) -> str:
    from icalendar.parser import Contentline

    return str(Contentline(line).to_ical().decode())  # type: ignore[no-untyped-call]


def calendar(properties: list[str], body: list[str]) -> str:
    head = join(["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Duebook//Duebook//EN", *properties])
    return "".join([head, *body, "END:VCALENDAR\r\n"])
