"""Repeats in English words, as Todoist, Obsidian and people write them."""

import re
from collections.abc import Sequence
from datetime import date, time
from functools import lru_cache
from typing import NamedTuple

from duebook.formats.pipeline.days import DateReader, clock_time, split_time
from duebook.formats.pipeline.reading import Entry

_LONGEST = 200
_UNITS = {"day": "DAILY", "week": "WEEKLY", "month": "MONTHLY", "year": "YEARLY"}
_SYNONYMS = {
    "daily": "every day",
    "everyday": "every day",
    "weekdays": "every weekday",
    "weekly": "every week",
    "biweekly": "every 2 weeks",
    "fortnightly": "every 2 weeks",
    "monthly": "every month",
    "quarterly": "every 3 months",
    "yearly": "every year",
    "annually": "every year",
}
_DAY_NAMES = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_WEEKDAYS = {name[:length]: [name[:2].upper()] for name in _DAY_NAMES for length in range(3, len(name) + 1)}
_WEEKDAYS |= {word: ["MO", "TU", "WE", "TH", "FR"] for word in ("weekday", "weekdays", "workday", "workdays")}
_WEEKDAYS |= {word: ["SA", "SU"] for word in ("weekend", "weekends")}
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in range(3, len(name) + 1)
}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1}
_FILLERS = {"on", "the", "and", "of", "in", "day"}

_EVERY = re.compile(r"(?:every|ev|each|(?P<after>after))(?P<bang>!)? (?P<rest>.+)")
_INTERVAL = re.compile(r"(?:(?P<count>\d{1,3}|other) )?(?P<unit>day|week|month|quarter|year)s?\b")
_NUMBER = re.compile(r"(\d{1,2})(?:st|nd|rd|th)?")
_WHEN_DONE = re.compile(r",? (?:when done|(?:after|from) completion)")
_TIMES = re.compile(r",? (?:for )?(\d{1,4}) times?\b")
_AT = re.compile(r" at (\d[\d:]*(?: ?[ap]m)?)(?= |$)")
_BOUND = re.compile(r",? (starting(?: on| from)?|from|until|ending(?: on)?) ")


class Repeat(NamedTuple):
    rule: str
    from_completion: bool = False
    at: time | None = None
    first: str | None = None  # dates as written
    last: str | None = None


def read_repeat(entry: Entry, text: str, dates: DateReader, line: int) -> bool:
    """Set the entry's repeat from an RRULE or from English words. False if the text is neither."""
    if "FREQ=" in text.upper():
        entry.repeat = text
        return True
    repeat = parse_words(text) if len(text) <= _LONGEST else None
    if repeat is None:
        return False
    first, last = (dates.parse(entry, bound, line) if bound else None for bound in (repeat.first, repeat.last))
    if (repeat.first and not first) or (repeat.last and not last):
        return False
    entry.repeat = repeat.rule + _until(last)
    entry.from_completion = entry.from_completion or repeat.from_completion
    entry.at = entry.at or repeat.at
    entry.series_start = first
    return True


def every(count: int, unit: str) -> str:
    """The rule for a number of days, weeks, months, quarters or years."""
    if unit == "quarter":
        count, unit = count * 3, "month"
    return f"FREQ={_UNITS[unit]}" + (f";INTERVAL={count}" if count != 1 else "")


def _until(last: date | None) -> str:
    return f";UNTIL={last:%Y%m%d}" if last else ""


@lru_cache(maxsize=1024)
def parse_words(text: str) -> Repeat | None:
    words, when_done = _WHEN_DONE.subn("", " ".join(text.lower().split()))
    at, count = None, ""
    if match := _AT.search(words):
        if (at := clock_time(match[1])) is None:
            return None
        words = words.replace(match[0], "")
    if match := _TIMES.search(words):
        count, words = f";COUNT={match[1]}", words.replace(match[0], "")
    words, *bounds = _BOUND.split(words)
    ends = {word.startswith(("until", "ending")): day for word, day in zip(bounds[::2], bounds[1::2], strict=True)}
    words, trailing = split_time(words)
    head, space, tail = words.partition(" ")
    match = _EVERY.fullmatch(_SYNONYMS.get(head, head) + space + tail)
    if not match or not (rule := _rule(match["rest"])):
        return None
    from_completion = bool(when_done or match["bang"] or match["after"])
    return Repeat(rule + count, from_completion, at or trailing, ends.get(False), ends.get(True))


def _rule(words: str) -> str | None:
    count, unit = 1, None
    if match := _INTERVAL.match(words):
        count, unit = 2 if match["count"] == "other" else int(match["count"] or 1), match["unit"]
        words = words[match.end() :]
    elif words.startswith("other "):
        count, words = 2, words.removeprefix("other ")

    weekdays: list[str] = []
    months: list[int] = []
    numbers: list[int] = []  # days of the month, unless a weekday follows: "the 1st and 3rd Friday"
    nth_weekday = False
    for word in words.replace(",", " ").split():
        if word == "last" and numbers and numbers[-1] > 1 and re.search(r"(?:nd|rd|th) last", words):
            numbers[-1] *= -1
        elif word in _ORDINALS:
            numbers.append(_ORDINALS[word])
        elif match := _NUMBER.fullmatch(word):
            numbers.append(int(match[1]))
        elif word in _MONTHS:
            months.append(_MONTHS[word])
        elif word in _WEEKDAYS and not numbers:
            weekdays += _WEEKDAYS[word]
        elif word in _WEEKDAYS and len(_WEEKDAYS[word]) == 1:
            weekdays += [f"{number}{_WEEKDAYS[word][0]}" for number in numbers]
            numbers, nth_weekday = [], True
        elif word not in _FILLERS and not (word == "month" and (numbers or nth_weekday)):
            return None

    if weekdays and numbers:
        return None
    unit = unit or ("year" if months else "month" if numbers or nth_weekday else "week" if weekdays else None)
    if unit is None:
        return None
    parts: dict[str, Sequence[object]] = {"BYMONTH": months, "BYMONTHDAY": numbers, "BYDAY": weekdays}
    return every(count, unit) + "".join(f";{name}={','.join(map(str, got))}" for name, got in parts.items() if got)
