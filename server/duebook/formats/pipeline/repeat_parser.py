"""Repeats in words, as Todoist, Obsidian and people write them."""

import re
from collections.abc import Sequence
from datetime import time
from functools import lru_cache
from typing import NamedTuple

from duebook.formats.pipeline.date_parser import parse_date, parse_time, split_time
from duebook.formats.pipeline.date_translations import MONTHS, WEEKDAYS, translations
from duebook.formats.pipeline.import_context import Entry, ImportContext

_LONGEST = 200
_FREQUENCIES = {"d": "DAILY", "w": "WEEKLY", "m": "MONTHLY", "y": "YEARLY"}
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
_WEEKDAYS = {f"{name}s"[:length]: [name[:2].upper()] for name in WEEKDAYS for length in range(3, len(name) + 2)}
_WEEKDAYS |= {word: ["MO", "TU", "WE", "TH", "FR"] for word in ("weekday", "weekdays", "workday", "workdays")}
_WEEKDAYS |= {word: ["SA", "SU"] for word in ("weekend", "weekends")}
_MONTHS = {name[:length]: number for number, name in enumerate(MONTHS, 1) for length in range(3, len(name) + 1)}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1}
_FILLERS = {"on", "the", "and", "of", "in", "day", "days"}

_EVERY = re.compile(r"(?:every|ev|each|(?P<after>after))(?P<bang> ?!)?(?:(?: |(?<=!))(?P<rest>.+))?")
_INTERVAL = re.compile(
    r"(?:(?:(?P<count>\d{1,3}|other)|(?P<nth>\d(?=[a-z]{2} )|second|third|fourth)[a-z]{0,2}) )?"
    r"(?P<unit>day|week|month|quarter|year)s?\b(?(nth)(?! of))"
)
_WEEKS_APART = re.compile(rf"(\d|other) (?=(?:{'|'.join(WEEKDAYS)})s?$|[a-z]{{3}}$)")
_NUMBER = re.compile(r"(\d{1,2})(?:st|nd|rd|th)?")
_WHEN_DONE = re.compile(r",? (?:when done|(?:after|from) completion)")
_TIMES = re.compile(r",? (?:for )?(\d{1,4}) times?\b")
_FOR_A_WHILE = re.compile(r" for (\d{1,3} (?:day|week|month|year)s?)$")
_AT = re.compile(r" at (\d[\d:]*(?: ?[ap]m)?)(?= |$)")
_BOUND = re.compile(r",? (starting(?: on| from)?|from|until|ending(?: on)?) ")


class Repeat(NamedTuple):
    rule: str
    from_completion: bool = False
    at: time | None = None
    first: str | None = None  # dates as written
    last: str | None = None


def read_repeat(entry: Entry, text: str, context: ImportContext) -> bool:
    """Set the entry's repeat from an RRULE or from words. False if the text is neither."""
    if "FREQ=" in text.upper():
        entry.repeat = text
        return True
    if len(text) > _LONGEST:
        return False
    repeat = next(filter(None, map(parse_repeat, translations(text, context.language))), None)
    if repeat is None:
        return False
    first, last = (parse_date(entry, bound, context) if bound else None for bound in (repeat.first, repeat.last))
    if (repeat.first and not first) or (repeat.last and not last):
        return False
    entry.repeat = repeat.rule + (f";UNTIL={last:%Y%m%d}" if last else "")
    entry.from_completion = entry.from_completion or repeat.from_completion
    entry.at = entry.at or repeat.at
    entry.series_start = first
    return True


def interval_rule(count: int, unit: str) -> str:
    """The rule for a number of days, weeks, months, quarters or years. The unit's first letter is enough."""
    if unit[0] == "q":
        count, unit = count * 3, "month"
    return f"FREQ={_FREQUENCIES[unit[0]]}" + (f";INTERVAL={count}" if count != 1 else "")


@lru_cache(maxsize=1024)
def parse_repeat(text: str) -> Repeat | None:
    words, when_done = _WHEN_DONE.subn("", " ".join(text.lower().split()))
    at, count = None, ""
    if match := _AT.search(words):
        if (at := parse_time(match[1])) is None:
            return None
        words = words.replace(match[0], "")
    if match := _TIMES.search(words):
        count, words = f";COUNT={match[1]}", words.replace(match[0], "")
    if not _BOUND.search(words):
        words = _FOR_A_WHILE.sub(r" until in \1", words)
    words, *bounds = _BOUND.split(words)
    ends = {word.startswith(("until", "ending")): day for word, day in zip(bounds[::2], bounds[1::2], strict=True)}
    words, trailing = split_time(words)
    head, space, tail = words.partition(" ")
    match = _EVERY.fullmatch(_SYNONYMS.get(head, head) + space + tail)
    # "every morning" has nothing left but its time.
    if not match or not (rule := _rule(match["rest"] or ("day" if trailing else ""))):
        return None
    from_completion = bool(when_done or match["bang"] or match["after"])
    return Repeat(rule + count, from_completion, at or trailing, ends.get(False), ends.get(True))


def _interval(words: str) -> tuple[int, str | None, str]:
    """How many of which unit lie between two times, and the words after that."""
    if match := _INTERVAL.match(words):
        said, unit = match["count"] or match["nth"] or "1", match["unit"]
    elif (match := _WEEKS_APART.match(words)) and words[match.end() :] in _WEEKDAYS:
        said, unit = match[1], None
    elif words.startswith("other "):
        return 2, None, words.removeprefix("other ")
    else:
        return 1, None, words
    return 2 if said == "other" else _ORDINALS.get(said) or int(said), unit, words[match.end() :]


def _rule(words: str) -> str | None:
    count, unit, words = _interval(words)
    weekdays: list[str] = []
    months: list[int] = []
    numbers: list[int] = []  # days of the month, unless a weekday follows: "the 1st and 3rd Friday"
    positions: list[int] = []  # "the last workday"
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
        elif word in _WEEKDAYS and not numbers and not positions:
            weekdays += _WEEKDAYS[word]
        elif word in _WEEKDAYS and len(_WEEKDAYS[word]) == 1 and not positions:
            weekdays += [f"{number}{_WEEKDAYS[word][0]}" for number in numbers]
            numbers, nth_weekday = [], True
        elif word in ("workday", "weekday") and not weekdays and not re.search(r"\d work|\d week", words):
            weekdays, positions, numbers, nth_weekday = list(_WEEKDAYS[word]), numbers, [], True
        elif word not in _FILLERS and not (word in ("month", "months") and (numbers or nth_weekday)):
            return None

    numbers = list(dict.fromkeys(numbers))
    # A rule takes each of its days in each of its months, which "14 Jan, 15 Apr" does not mean.
    if (weekdays and numbers) or (len(months) > 1 and len(positions or numbers or set(weekdays)) > 1):
        return None
    unit = unit or ("year" if months else "month" if numbers or nth_weekday else "week" if weekdays else None)
    if unit is None:
        return None
    parts: dict[str, Sequence[object]] = {"BYMONTH": months, "BYMONTHDAY": numbers, "BYDAY": weekdays}
    parts["BYSETPOS"] = positions
    return interval_rule(count, unit) + "".join(
        f";{name}={','.join(map(str, got))}" for name, got in parts.items() if got
    )
