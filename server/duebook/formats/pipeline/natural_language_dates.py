"""Days in English words: those that count from today, and those with a month's name."""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

from duebook.formats.pipeline.date_translations import MONTHS, WEEKDAYS

# Apps leave the year out for days near today. One that is not this long past is taken to be overdue.
_DAYS_BACK = 90
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tod": 0, "this": 0, "tomorrow": 1, "tom": 1, "day after tomorrow": 2}
_WEEKDAY_NUMBERS = {name[:length]: number for number, name in enumerate(WEEKDAYS) for length in range(3, 10)}
_WEEKDAY_NUMBERS["weekend"] = 5
_SPAN = re.compile(r"(in |\+ ?)?(\d{1,4}|an?|one) ?(minute|hour|day|week|month|year)s?( ago)?")
_MONTH_NAME = re.compile("|".join(month[:3] for month in MONTHS))
_DAY_OF_MONTH = re.compile(r"(?:the )?(\d{1,2})(?:st|nd|rd|th)")


def relative_date(now: datetime, words: str) -> date | None:
    today = now.date()
    if words in _NAMED_DAYS:
        return today + timedelta(_NAMED_DAYS[words])
    if (span := _SPAN.fullmatch(words)) and (span[1] or span[4]):
        count = (int(span[2]) if span[2].isdecimal() else 1) * (-1 if span[4] else 1)
        moment: datetime = now + relativedelta(**{f"{span[3]}s": count})  # type: ignore[arg-type]
        return moment if span[3] in ("minute", "hour") else moment.date()
    if words in ("end of month", "end of the month"):
        return today + relativedelta(day=31)
    if match := _DAY_OF_MONTH.fullmatch(words):
        return (today + relativedelta(months=int(match[1]) < today.day)).replace(day=int(match[1]))
    parts = [part.removesuffix("s") for part in words.split() if part not in ("this", "on")]
    is_next = "next" in parts
    rest = " ".join(part for part in parts if part != "next").removeprefix("week ")
    monday = today + timedelta(7 - today.weekday())
    if (weekday := _WEEKDAY_NUMBERS.get(rest)) is not None:
        return monday + timedelta(weekday) if is_next else today + timedelta((weekday - today.weekday()) % 7)
    periods = {"week": monday, "month": today + relativedelta(months=1), "year": date(today.year + 1, 1, 1)}
    return periods.get(rest) if is_next else None


@lru_cache(maxsize=4096)
def with_month_name(words: str) -> tuple[int | None, int, int] | None:
    """The year, if it is stated, the month and the day."""
    if not _MONTH_NAME.search(words):
        return None
    words = re.sub(r"^mid[ -]", "15 ", words).replace("first ", "1 ")
    # What differs under two defaults was not in the text. Both years have a February 29.
    defaults = (datetime(2000, 1, 1), datetime(2004, 1, 2))
    one, other = (parser.parse(words, default=default, ignoretz=True) for default in defaults)
    if one.day != other.day or one.time() != time.min or not re.search(r"\d", words):
        return None
    return one.year if one.year == other.year else None, one.month, one.day


def with_likely_year(today: date, month: int, day: int, *, past: bool) -> date:
    """A day without its year."""
    earliest = today - relativedelta(years=1, days=-1) if past else today - timedelta(_DAYS_BACK)
    return date(earliest.year + ((month, day) < (earliest.month, earliest.day)), month, day)
