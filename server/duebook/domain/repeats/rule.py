"""A repeat rule (an RFC 5545 RRULE): reading it, and saying it in words."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from duebook.domain.errors import BadRepeat

RULE_CHARACTERS = 500
MAX_INTERVAL = 5_000
MAX_COUNT = 10_000

_EXAMPLE = "Send an RRULE such as FREQ=WEEKLY;BYDAY=MO."
_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_PARTS = (
    *("FREQ", "INTERVAL", "COUNT", "UNTIL", "BYDAY", "BYMONTHDAY", "BYMONTH", "BYSETPOS"),
    *("BYYEARDAY", "BYWEEKNO", "WKST", "BYHOUR", "BYMINUTE", "BYSECOND"),
)
DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
DAY_NAMES = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONGEST_MONTHS = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_NUMBER = re.compile(r"[+-]?[0-9]+")
_WEEKDAY = re.compile(rf"([+-]?0?[1-9][0-9]?)?({'|'.join(DAY_CODES)})")
_UNTIL = re.compile(r"[0-9]{8}(T[0-9]{6}Z?)?")


class Weekday(NamedTuple):
    day: int  # 0 is Monday
    nth: int = 0  # within the month or year, from its end if negative; 0 is every one


class Pattern(NamedTuple):
    """Which days of the calendar a rule picks, whatever its interval and end."""

    unit: str  # day, week, month or year
    weekdays: tuple[Weekday, ...] = ()
    month_days: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    year_days: tuple[int, ...] = ()
    weeks: tuple[int, ...] = ()
    positions: tuple[int, ...] = ()
    week_start: int = 0


class Rule(NamedTuple):
    text: str  # upper case, FREQ first, no prefix; otherwise as it was written
    pattern: Pattern
    interval: int
    times: int | None  # COUNT
    until: date | datetime | None  # a naive datetime is on the series' clocks
    hours: tuple[time, ...]  # its times of day, in order

    @property
    def at(self) -> time | None:
        return self.hours[0] if self.hours else None


@lru_cache(maxsize=1024)
def parse_rule(text: str) -> Rule:
    parts = _split(text)
    if "UNTIL" in parts:
        parts["UNTIL"] = parts["UNTIL"].replace("-", "").replace(":", "")
    return Rule(
        text=";".join(f"{name}={value}" for name, value in parts.items()),
        pattern=_read_pattern(parts),
        interval=_read_number(parts, "INTERVAL", 1, MAX_INTERVAL) or 1,
        times=_read_number(parts, "COUNT", 1, MAX_COUNT),
        until=_read_until(parts["UNTIL"]) if "UNTIL" in parts else None,
        hours=_read_hours(parts),
    )


def _split(text: str) -> dict[str, str]:
    if len(text) > RULE_CHARACTERS:
        raise BadRepeat(f"A repeat rule has at most {RULE_CHARACTERS} characters. {_EXAMPLE}")
    if "EXDATE" in text.upper():
        raise BadRepeat.of("exdate_in_rule")
    parts: dict[str, str] = {}
    for part in filter(None, "".join(text.upper().split()).removeprefix("RRULE:").split(";")):
        name, _, value = part.partition("=")
        if name.startswith("DTSTART"):
            raise BadRepeat("A repeat rule takes no DTSTART. Send the first date as `due`, and only the RRULE here.")
        if not value:
            raise BadRepeat(f"{text[:40]!r} is not a repeat rule. {_EXAMPLE}")
        if name not in _PARTS:
            raise BadRepeat(f"{name[:40]!r} is not a part of a repeat rule. Use {', '.join(_PARTS[:-1])}.")
        if name in parts:
            raise BadRepeat(f"The repeat rule has {name} twice. Send it once, with commas between several values.")
        parts[name] = value
    if parts.get("FREQ") not in _UNITS:
        raise BadRepeat("A repeat rule needs FREQ=DAILY, WEEKLY, MONTHLY or YEARLY. For times of day add BYHOUR=8,20.")
    return {"FREQ": parts["FREQ"]} | parts


def _read_number(parts: dict[str, str], name: str, low: int, high: int) -> int | None:
    if name not in parts:
        return None
    if not (_NUMBER.fullmatch(parts[name]) and low <= int(parts[name]) <= high):
        raise BadRepeat(f"{name} takes one number from {low} to {high}.")
    return int(parts[name])


def _read_numbers(parts: dict[str, str], name: str, high: int, *, from_end: bool = True) -> tuple[int, ...]:
    values = parts[name].split(",") if name in parts else []
    low = -high if from_end else 1
    if not all(_NUMBER.fullmatch(value) and low <= int(value) <= high and int(value) for value in values):
        raise BadRepeat(f"{name} takes numbers from 1 to {high}{', or -1 for the last' if from_end else ''}.")
    return tuple(sorted(set(map(int, values)), key=lambda number: (number < 0, number)))


def _read_weekday(code: str, name: str) -> Weekday:
    match = _WEEKDAY.fullmatch(code)
    if not match or (name == "WKST" and match[1]):
        raise BadRepeat(f"{name} takes {', '.join(DAY_CODES)}, not {code[:20]!r}.")
    return Weekday(DAY_CODES.index(match[2]), int(match[1] or 0))


def _read_pattern(parts: dict[str, str]) -> Pattern:
    day_codes = parts["BYDAY"].split(",") if "BYDAY" in parts else []
    pattern = Pattern(
        unit=_UNITS[parts["FREQ"]],
        weekdays=tuple(sorted({_read_weekday(code, "BYDAY") for code in day_codes})),
        month_days=_read_numbers(parts, "BYMONTHDAY", 31),
        months=_read_numbers(parts, "BYMONTH", 12, from_end=False),
        year_days=_read_numbers(parts, "BYYEARDAY", 366),
        weeks=_read_numbers(parts, "BYWEEKNO", 53),
        positions=_read_numbers(parts, "BYSETPOS", 366),
        week_start=_read_weekday(parts.get("WKST", "MO"), "WKST").day,
    )
    if pattern.unit in ("day", "week") and any(weekday.nth for weekday in pattern.weekdays):
        raise BadRepeat(
            "A numbered BYDAY such as 2TU needs FREQ=MONTHLY or YEARLY. For every 2nd week send INTERVAL=2."
        )
    if pattern.unit == "week" and pattern.month_days:
        raise BadRepeat("BYMONTHDAY does not go with FREQ=WEEKLY. Send FREQ=MONTHLY, or BYDAY for days of the week.")
    if pattern.unit != "year" and (pattern.year_days or pattern.weeks):
        raise BadRepeat("BYYEARDAY and BYWEEKNO need FREQ=YEARLY.")
    longest = max((_LONGEST_MONTHS[month - 1] for month in pattern.months), default=31)
    if min(map(abs, pattern.month_days), default=1) > longest:
        raise BadRepeat("This repeat never fires, as that month has no such day. For its last day send BYMONTHDAY=-1.")
    return pattern


def _read_until(value: str) -> date | datetime:
    if _UNTIL.fullmatch(value):
        with suppress(ValueError):
            return datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)
    raise BadRepeat("UNTIL takes a day (20310314) or an instant (20310314T090000Z).")


def _read_hours(parts: dict[str, str]) -> tuple[time, ...]:
    hours = parts["BYHOUR"].split(",") if "BYHOUR" in parts else []
    minute = _read_number(parts, "BYMINUTE", 0, 59)
    if not all(_NUMBER.fullmatch(hour) and 0 <= int(hour) <= 23 for hour in hours):
        raise BadRepeat("BYHOUR takes numbers from 0 to 23.")
    if _read_number(parts, "BYSECOND", 0, 59) or (not hours and minute is not None):
        raise BadRepeat("Leave BYMINUTE and BYSECOND out, and send the time of day in `due` (2031-03-14T09:30).")
    return tuple(sorted({time(int(hour), minute or 0) for hour in hours}))


def with_parts(text: str, **changes: str | None) -> str:
    """The rule with these parts set, or left out where they are None."""
    return parse_rule(";".join(f"{name}={value}" for name, value in (_split(text) | changes).items() if value)).text


@lru_cache(maxsize=1024)
def describe_repeat(text: str, from_completion: bool) -> str:
    """The rule in words, such as "every 2 weeks on Mon, Fri"."""
    rule = parse_rule(text)
    unit = rule.pattern.unit
    words = [f"every {unit}" if rule.interval == 1 else f"every {rule.interval} {unit}s"]
    if from_completion:
        words.append("after completion")
    words += _describe_days(rule.pattern)
    if rule.hours:
        words.append(f"at {', '.join(f'{at:%H:%M}' for at in rule.hours)}")
    if rule.until:
        words.append(f"until {rule.until.isoformat()[:10]}")
    ending = {None: "", 1: ", once"}.get(rule.times, f", {rule.times} times")
    return " ".join(words) + ending


def _describe_days(pattern: Pattern) -> list[str]:
    words = []
    if pattern.weekdays == tuple(map(Weekday, range(5))):
        words.append("on weekdays")
    elif pattern.weekdays:
        names = (f"the {_nth(nth)} {DAY_NAMES[day]}" if nth else DAY_NAMES[day] for day, nth in pattern.weekdays)
        words.append(f"on {', '.join(names)}")
    if pattern.month_days:
        noun = " day" if pattern.month_days[-1] < 0 else ""
        scope = " of each month" if pattern.unit == "year" and not pattern.months else ""
        words.append(f"{'if it is' if words else 'on'} the {_nths(pattern.month_days)}{noun}{scope}")
    if pattern.year_days:
        words.append(f"on its {_nths(pattern.year_days)} day")
    if pattern.weeks:
        words.append(f"in its {_nths(pattern.weeks)} week")
    if pattern.months:
        words.append(f"in {', '.join(_MONTH_NAMES[month - 1] for month in pattern.months)}")
    if pattern.positions:
        words.append(f"(only the {_nths(pattern.positions)})")
    return words


def _nths(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(_nth, numbers))


def _nth(number: int) -> str:
    if number < 0:
        return "last" if number == -1 else f"{_nth(-number)} to last"
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
