"""Dates as other apps and spreadsheets write them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser as english

from duebook.domain.dates import FIRST_DAY, LAST_DAY
from duebook.domain.errors import Refused
from duebook.domain.text import quoted
from duebook.formats.pipeline.reading import Entry, Reading

_LONGEST = 60
_CLOCK = r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
_TIME = re.compile(_CLOCK + r"(?: uhr| h)?")
_TRAILING_TIME = re.compile(r"(?:^|,? (?:at |@ ?)?|(?<=\d)t)(\d{1,2}:\d\d[\d:.]*(?: ?[ap]\.?m\.?)?|\d{1,2} ?[ap]m)$")
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d{8}(?:T|$)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})[.日]?")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d/-])")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NAMED_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_OUTLOOK_NO_DATE = "4501"


class DateReader:
    """Reads one file's dates. `all_dates` is asked only when a day could be read two ways."""

    def __init__(
        self, reading: Reading, all_dates: Callable[[], Iterable[str]] = tuple, day_first: bool | None = None
    ) -> None:
        self._reading = reading
        self._all_dates = all_dates
        self._usual_order = day_first

    def read(self, entry: Entry, label: str, text: str, line: int) -> date | None:
        """The day or time in `text`. What is not one goes to the entry's notes."""
        if not text or _OUTLOOK_NO_DATE in text[:10]:
            return None
        moment = self.parse(entry, text, line)
        if moment is None:
            self._reading.keep_unread(entry, label, text)
        return moment

    def parse(self, entry: Entry, text: str, line: int) -> date | None:
        if len(text) > _LONGEST:
            return None
        if moment := iso_moment(text):
            return moment
        words, at = split_time(" ".join(text.lower().split()))
        try:
            day = self._day(entry, words, line)
        except (ValueError, OverflowError):
            return None
        if day is None or not FIRST_DAY.year <= day.year <= LAST_DAY.year:
            return None
        return datetime.combine(day, at) if at else day

    def _day(self, entry: Entry, words: str, line: int) -> date | None:
        today = self._reading.today
        if match := _YEAR_FIRST.fullmatch(words):
            return date(*map(int, match.groups()))
        if match := _YEAR_LAST.fullmatch(words):
            first, second, year = int(match[1]), int(match[3]), int(match[4])
            if len(match[4]) == 2:
                year += 2000 if year < 70 else 1900
            day_first = first > 12 if first == second or max(first, second) > 12 else self._settle(match, line)
            return date(year, second, first) if day_first else date(year, first, second)
        if _SERIAL.fullmatch(words):
            moment = _SERIAL_EPOCH + timedelta(minutes=round(float(words.replace(",", ".")) * 1440))
            return moment if moment.time() != time.min else moment.date()
        if words in _NAMED_DAYS:
            return today + timedelta(_NAMED_DAYS[words])
        if words in _WEEKDAYS:
            return today + timedelta((_WEEKDAYS.index(words) - today.weekday()) % 7)
        day, has_year = _in_english(words, today)
        if day and not has_year:
            self._reading.warn(
                "A date without a year is read as the next such day", f"{quoted(entry.title, 30)}, {day}"
            )
        return day

    def _settle(self, match: re.Match[str], line: int) -> bool:
        orders = self._orders_in_file
        if len(orders) == 1:
            return True in orders
        # No country writes the month first with dots.
        usual = True if match[2] == "." else self._usual_order
        if not orders and usual is not None:
            return usual
        cause = "the file has dates in both orders" if orders else "no other date in the file settles it"
        raise Refused(
            f"Line {line}: {match[0]} is ambiguous: it could be day/month or month/day, and {cause}. "
            "Write the dates year first, like 2031-03-14."
        )

    @cached_property
    def _orders_in_file(self) -> set[bool]:
        """True for a date that can only be day first, False for one that can only be month first."""
        orders = set()
        for text in self._all_dates():
            if match := _YEAR_LAST.search(text[:_LONGEST]):
                first, second = int(match[1]), int(match[3])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    orders.add(first > 12)
        return orders


@lru_cache(maxsize=4096)
def _in_english(words: str, today: date) -> tuple[date | None, bool]:
    """A date with a month's name, and whether it states its year."""
    if not _MONTH_NAME.search(words):
        return None, False
    # What differs under two defaults was not in the text. Both years have a February 29.
    defaults = (datetime(2000, 1, 1), datetime(2004, 1, 2))
    one, other = (english.parse(words, default=default, ignoretz=True) for default in defaults)
    if one.day != other.day or one.time() != time.min:
        return None, False
    if one.year == other.year:
        return one.date(), True
    return date(today.year + ((one.month, one.day) < (today.month, today.day)), one.month, one.day), False


def iso_moment(text: str) -> date | None:
    """An ISO 8601 day or time, in the long or the compact form."""
    if not _ISO.match(text):
        return None
    try:
        moment = date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text.replace(" UTC", "Z"))
    except ValueError:
        return None
    return moment if FIRST_DAY.year <= moment.year <= LAST_DAY.year else None


def clock_time(text: str) -> time | None:
    match = _TIME.fullmatch(text.lower())
    if not match:
        return None
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return time(hour, minute) if hour < 24 and minute < 60 else None


def split_time(words: str) -> tuple[str, time | None]:
    """Lower-case words without the time of day that ends them, and that time."""
    if (match := _TRAILING_TIME.search(words)) and (at := clock_time(match[1])):
        return words[: match.start()], at
    return words, None


def day_of(moment: date, zone: ZoneInfo) -> date:
    if isinstance(moment, datetime):
        return (moment.astimezone(zone) if moment.tzinfo else moment).date()
    return moment


def day_if_midnight(moment: date, zone: ZoneInfo) -> date:
    """For apps that write a day as the time at which it begins."""
    if not isinstance(moment, datetime):
        return moment
    local = moment.astimezone(zone) if moment.tzinfo else moment
    return local.date() if local.time() == time.min else moment


def day_begun_at(moment: date, *zones: ZoneInfo | None) -> date:
    """The day that begins at this instant in one of the zones, or else in any zone from UTC-10 to UTC+13."""
    if not isinstance(moment, datetime):
        return moment
    if moment.tzinfo is None:
        return moment.date()
    for zone in zones:
        if zone and not isinstance(day := day_if_midnight(moment, zone), datetime):
            return day
    return (moment.astimezone(UTC) + timedelta(hours=13)).date()
