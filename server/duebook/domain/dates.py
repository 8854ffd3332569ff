"""Days, times and zones as users give them."""

import re
from calendar import monthrange
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple
from zoneinfo import ZoneInfo, reset_tzpath

from msgspec import Struct

from duebook.domain.errors import BadDate, Refused

# Zone rules come from the pinned tzdata package, so every replica agrees whatever its system holds.
reset_tzpath(())

Clock = Callable[[], datetime]


class CalendarStep(Struct, frozen=True, array_like=True):
    """So many months from today, or the first such weekday after it."""

    months: int
    weekday: int | None = None  # 0 is Monday
    past: bool = False  # the latest such weekday up to today instead


# A day, or one counted from the user's today: a number of days, or a step.
DaySpec = date | int | CalendarStep

FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2999, 12, 31)
UTC_ZONE = ZoneInfo("UTC")

# Postgres reads these names as fixed offsets, without summer time. IANA links them to these cities.
_CITY_FOR_ABBREVIATION = {
    "CET": "Europe/Brussels",
    "MET": "Europe/Brussels",
    "EET": "Europe/Athens",
    "WET": "Europe/Lisbon",
}
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_IN, _MONTHS_IN, _MINUTES_IN = {"d": 1, "w": 7}, {"mo": 1, "y": 12}, {"min": 1, "h": 60}
_MOMENT = re.compile(
    rf"(?:(?P<name>{'|'.join((*_NAMED_DAYS, *_WEEKDAYS))})|(?P<count>[+-]\d{{1,4}})(?P<unit>min|mo|[mhdwy])"
    r"|(?P<iso>\d{4}-\d\d-\d\d|\d{8}))(?:[t ](?P<time>\d\d:?\d\d[\d:.,+z-]*))?",
    re.ASCII,
)
_DAY_FORMS = "a day (2031-03-14), today, tomorrow, friday, +3d, -1d, +2w, +3mo or +1y"
_DUE_FORMS = f"{_DAY_FORMS}, with an optional local time (2031-03-14T09:00, fridayT15:00); or +20min or +2h"


class DueSpec(NamedTuple):
    day: DaySpec
    at: time | None = None  # aware when it came with an offset
    from_now: timedelta | None = None  # instead of both

    @property
    def has_time(self) -> bool:
        return self.at is not None or self.from_now is not None

    @property
    def is_clock_reading(self) -> bool:
        """Whether the instant that it means depends on the user's zone."""
        return self.at is not None and self.at.tzinfo is None


def system_clock() -> datetime:
    return datetime.now(UTC)


def _parse(text: str, forms: str, *, past: bool = False) -> DueSpec:
    match = _MOMENT.fullmatch(text.strip().lower())
    try:
        if not match or (match["time"] and match["unit"] in _MINUTES_IN):
            raise ValueError
        at = time.fromisoformat(match["time"].upper()).replace(second=0, microsecond=0) if match["time"] else None
        if match["iso"]:
            return DueSpec(within_range(date.fromisoformat(match["iso"])), at)
    except ValueError:
        raise BadDate(f"{text[:40]!r} is not a valid date. Send {forms}.") from None
    if name := match["name"]:
        return DueSpec(_NAMED_DAYS[name] if name in _NAMED_DAYS else CalendarStep(0, _WEEKDAYS.index(name), past), at)
    count, unit = int(match["count"]), match["unit"]
    if unit == "m":
        raise BadDate(f"{count:+}m could mean minutes or months. Send {count:+}min or {count:+}mo.")
    if unit in _MINUTES_IN:
        return DueSpec(0, None, timedelta(minutes=count * _MINUTES_IN[unit]))
    return DueSpec(count * _DAYS_IN[unit] if unit in _DAYS_IN else CalendarStep(count * _MONTHS_IN[unit]), at)


def parse_due(text: str) -> DueSpec:
    return _parse(text, _DUE_FORMS)


def parse_moment(text: str) -> DueSpec:
    if not (moment := parse_due(text)).has_time:
        raise BadDate("This needs a time of day. Send 2031-03-14T09:00, tomorrowT09:00, +20min or +2h.")
    return moment


def parse_day(text: str, *, past: bool = False) -> DaySpec:
    """Where only the `past` makes sense, a weekday is the latest one up to today."""
    if (parsed := _parse(text, _DAY_FORMS, past=past)).has_time:
        raise Refused(f"This takes no time of day. Send {_DAY_FORMS}.", "bad_date")
    return parsed.day


def parse_day_range(text: str) -> tuple[DaySpec, DaySpec]:
    first, _, last = text.partition("/")
    return parse_day(first), parse_day(last or first)


def within_range(day: date) -> date:
    if not FIRST_DAY <= day <= LAST_DAY:
        raise Refused(f"Dates must lie between {FIRST_DAY} and {LAST_DAY}.", "bad_date")
    return day


def add_days(day: date, days: int) -> date:
    return within_range(day + timedelta(days))


def resolve_day(spec: DaySpec, today: date) -> date:
    if not isinstance(spec, CalendarStep):
        return add_days(today, spec) if isinstance(spec, int) else spec
    if spec.weekday is not None:
        days_since = (today.weekday() - spec.weekday) % 7
        return add_days(today, -days_since if spec.past else 7 - days_since)
    year, month = divmod(today.year * 12 + today.month - 1 + spec.months, 12)
    year = min(max(year, FIRST_DAY.year - 1), LAST_DAY.year + 1)  # so that it is refused as out of range
    return within_range(date(year, month + 1, min(today.day, monthrange(year, month + 1)[1])))


def resolve_moment(spec: DueSpec, now: datetime, zone: ZoneInfo) -> datetime:
    if spec.at is None:
        return (now + (spec.from_now or timedelta())).replace(second=0, microsecond=0)
    return instant(resolve_day(spec.day, now.astimezone(zone).date()), spec.at, zone)


def instant(day: date, at: time, zone: ZoneInfo) -> datetime:
    """When the zone's clocks show this time. A skipped time moves on by the gap; of a doubled one, the first."""
    return datetime.combine(day, at.replace(fold=0), at.tzinfo or zone).astimezone(UTC)


@lru_cache(4096)
def midnight(day: date, zone: ZoneInfo) -> datetime:
    return instant(day, time(), zone)


def end_of_day(day: date, zone: ZoneInfo) -> datetime:
    return midnight(day + timedelta(1), zone) - timedelta.resolution


def same_clock_in(moment: datetime, old_zone: ZoneInfo, new_zone: ZoneInfo) -> datetime:
    reading = moment.astimezone(old_zone)
    return instant(reading.date(), reading.time(), new_zone)


@cache
def zone_names() -> dict[str, str]:
    """IANA names by their lower-case form."""
    names = files("tzdata").joinpath("zones").read_text(encoding="ascii").split()
    return {name.lower(): _CITY_FOR_ABBREVIATION.get(name, name) for name in names if name != "Factory"}


def known_zone(name: object) -> str | None:
    """The IANA spelling of a zone name from outside, or None."""
    return zone_names().get(name.strip().lower().replace(" ", "_")) if isinstance(name, str) else None
