"""Dates as other apps and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

from duebook.domain.dates import FIRST_DAY, LAST_DAY
from duebook.domain.file_formats import DateOrder
from duebook.domain.import_types import AmbiguousDates
from duebook.domain.text import quoted
from duebook.domain.todo import DayRange
from duebook.formats.pipeline.date_translations import translations
from duebook.formats.pipeline.import_context import Entry, ImportContext
from duebook.formats.pipeline.natural_language_dates import relative_date, with_likely_year, with_month_name

_LONGEST = 60
_CLOCK = r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?)? ?(?:(?P<half>[ap])\.?m\.?)?"
_TIME = re.compile(_CLOCK + r"(?: uhr| h)?")
# The hours that Todoist gives these words.
_PARTS_OF_DAY = {"morning": 9, "noon": 12, "afternoon": 12, "evening": 19, "tonight": 19, "night": 22, "midnight": 0}
_TRAILING_TIME = re.compile(
    r"(?:^(?:at )?|,? (?:at |@ ?|in the )?|(?<=\d)t)"
    rf"(\d{{1,2}}:\d\d[\d:.]*(?: ?[ap]\.?m\.?)?|\d{{1,2}} ?[ap]m|(?<=at )\d{{1,2}}|{'|'.join(_PARTS_OF_DAY)})$"
)
_NORTH_AMERICAN_HOURS = {"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_TRAILING_OFFSET = re.compile(
    r"(?:(?<=[\dm]) \(?(?:gmt|utc)(?:([+-])(\d{1,2})(?::?(\d\d))?)?\)?"
    rf"| \(?({'|'.join(_NORTH_AMERICAN_HOURS)})\)?)$"
)
_ZONE_NAME = re.compile(r"(?<=GMT[+-]\d{4}) \(.*\)$")  # JavaScript adds it
_EPOCH_MILLISECONDS = re.compile(r"1\d{12}")
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d{8}(?:T|$)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,2})[.日일]?")
_YEAR_LAST = re.compile(r"(?<![\d/.-])(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?![\d/-])")
_NO_YEAR = re.compile(r"(\d{1,2})([/.])(\d{1,2})(\.?)")
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)
_OUTLOOK_NO_DATE = re.compile(r"4501[-/.]0?1[-/.]0?1\b|0?1[-/.]0?1[-/.]4501")


def read_date(entry: Entry, label: str, text: str, context: ImportContext, *, past: bool = False) -> date | None:
    """The day or time in `text`. What is not one goes to the entry's notes."""
    if text in ("", "-", "–", "—") or _OUTLOOK_NO_DATE.match(text):
        return None
    moment = parse_date(entry, text, context, past=past)
    if moment is None:
        context.note_unparsed(entry, label, text)
    return moment


def parse_date(entry: Entry, text: str, context: ImportContext, *, past: bool = False) -> date | None:
    text = _ZONE_NAME.sub("", text) if len(text) < 2 * _LONGEST else text
    if len(text) > _LONGEST:
        return None
    if moment := parse_iso(text):
        return moment
    for words in translations(text, context.language):
        with suppress(ValueError, OverflowError):
            words, offset = _split_offset(words)
            words, at = split_time(words)
            if not words and at and context.language:
                words = "today"
            day = _in_numbers(words, context) or _in_words(entry, text, words, context, past)
            if day and FIRST_DAY.year <= day.year <= LAST_DAY.year:
                return datetime.combine(day, at, offset) if at else day
    return None


def _in_numbers(words: str, context: ImportContext) -> date | None:
    if match := _YEAR_FIRST.fullmatch(words):
        return date(*map(int, match.groups()))
    if match := _YEAR_LAST.fullmatch(words):
        year = int(match[4])
        if len(match[4]) == 2:
            year += 2000 if year < 70 else 1900
        return date(year, *_month_and_day(match, context))
    if _EPOCH_MILLISECONDS.fullmatch(words):
        return datetime.fromtimestamp(int(words) // 1000, UTC)
    if _SERIAL.fullmatch(words):
        moment = _SERIAL_EPOCH + timedelta(minutes=round(float(words.replace(",", ".")) * 1440))
        return moment if moment.time() != time.min else moment.date()
    return None


def _in_words(entry: Entry, text: str, words: str, context: ImportContext, past: bool) -> date | None:
    if day := relative_date(context.workspace.now.astimezone(entry.zone or context.zone), words):
        entry.typed_dates[day.toordinal()] = text
        entry.due_from_today = entry.due_from_today or not past
        context.warn("A relative date is counted from today", f"{quoted(entry.title, 30)}, {text} is {day:%Y-%m-%d}")
        return day
    if (match := _NO_YEAR.fullmatch(words)) and (context.language or match[4]):
        year, (month, day_of_month) = None, _month_and_day(match, context)
    elif parts := with_month_name(words):
        year, month, day_of_month = parts
    else:
        return None
    if year:
        return date(year, month, day_of_month)
    day = with_likely_year(context.today, month, day_of_month, past=past)
    entry.typed_dates[day.toordinal()] = text
    context.warn("A date without a year is given one", f"{quoted(entry.title, 30)}, {day}")
    return day


def _month_and_day(match: re.Match[str], context: ImportContext) -> tuple[int, int]:
    first, second = int(match[1]), int(match[3])
    if first == second or min(first, second) > 12:
        return first, second
    order = _only_order(first, second) or context.stated_order or _infer_order(match, context)
    if context.stated_order not in (None, order):
        context.warn("A date that cannot be in the stated order is read the other way", match[0], "date")
    else:
        context.found_order = context.found_order or order
    return (second, first) if order == "dmy" else (first, second)


def _infer_order(match: re.Match[str], context: ImportContext) -> DateOrder:
    orders = _orders_in_file(context)
    if len(orders) == 1:
        return next(iter(orders))
    # No country writes the month first with dots.
    usual = "dmy" if match[2] == "." else context.usual_order
    if not orders and usual:
        return usual
    cause = "the file has dates in both orders" if orders else "no other date in the file settles it"
    raise AmbiguousDates(f"Line {context.line}: {match[0]} could be day/month or month/day, and {cause}.")


def _orders_in_file(context: ImportContext) -> set[DateOrder]:
    if context.orders_in_file is None:
        found = (_YEAR_LAST.search(text[:_LONGEST]) or _NO_YEAR.fullmatch(text) for text in context.date_texts())
        context.orders_in_file = {order for m in found if m and (order := _only_order(int(m[1]), int(m[3])))}
    return context.orders_in_file


def read_iso(entry: Entry, label: str, text: str | None, context: ImportContext) -> date | None:
    """As `read_date`, for a format that allows only ISO 8601."""
    moment = parse_iso(text or "")
    if text and not moment:
        context.note_unparsed(entry, label, text)
    return moment


def _only_order(first: int, second: int) -> DateOrder | None:
    if not min(first, second) <= 12 < max(first, second) <= 31:
        return None
    return "dmy" if first > 12 else "mdy"


def _split_offset(words: str) -> tuple[str, timezone | None]:
    match = _TRAILING_OFFSET.search(words)
    if not match:
        return words, None
    sign, hours, minutes, name = match.groups()
    offset = timedelta(hours=_NORTH_AMERICAN_HOURS.get(name) or int(hours or 0), minutes=int(minutes or 0))
    return words[: match.start()], timezone(-offset if sign == "-" else offset)


def parse_iso(text: str) -> date | None:
    """An ISO 8601 day or time, in the long or the compact form."""
    if not _ISO.match(text):
        return None
    text = text.replace(" UTC", "Z").replace(" +", "+").replace(" -", "-")
    try:
        moment = date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment if FIRST_DAY.year <= moment.year <= LAST_DAY.year else None


def parse_time(text: str) -> time | None:
    if text in _PARTS_OF_DAY:
        return time(_PARTS_OF_DAY[text])
    match = _TIME.fullmatch(" ".join(text.lower().split()))
    if not match:
        return None
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    return time(hour, minute) if hour < 24 and minute < 60 else None


def split_time(words: str) -> tuple[str, time | None]:
    """Lower-case words without the time of day that ends them, and that time."""
    if (match := _TRAILING_TIME.search(words)) and (at := parse_time(match[1])):
        return words[: match.start()], at
    return words, None


def day_range_text(days: DayRange) -> str:
    return "/".join(map(str, dict.fromkeys(days)))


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
