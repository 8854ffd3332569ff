"""The calendar days that a rule picks.

python-dateutil is not used here: it skips February for "monthly on the 31st", always counts up from the
series' first day, and takes seconds to give up on a rule that never fires.
"""

from array import array
from bisect import bisect_left, bisect_right
from calendar import isleap, monthrange
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cache, lru_cache, partial
from itertools import chain, groupby

from duebook.domain.dates import LAST_DAY
from duebook.domain.repeats.rule import Pattern, Weekday

# A rule with no date in a century has none worth waiting for.
_LONGEST_GAP = 36_525
_LAST_ORDINAL = LAST_DAY.toordinal()


def days_from(pattern: Pattern, interval: int, first: date, earliest: date) -> Iterator[date]:
    """The days, from `earliest` on, of a series that counts from `first`. It jumps there instead of counting up."""
    pattern = _with_defaults(pattern, first)
    origin = _period(pattern, first)
    cursor = latest_found = earliest.toordinal()
    while cursor <= min(latest_found + _LONGEST_GAP, _LAST_ORDINAL):
        day = date.fromordinal(cursor)
        period = _period(pattern, day)
        if periods_to_skip := (origin - period) % interval:
            cursor = _period_start(pattern, period + periods_to_skip)
        elif (picked := _next_picked(pattern, day)) > cursor:
            cursor = picked
        else:
            yield day
            latest_found = cursor
            cursor += 1


@lru_cache(maxsize=4096)  # each listing of a late repeat asks again
def count_days(pattern: Pattern, interval: int, first: date, after: date, through: date) -> int:
    """How many of the series' days lie after one day and through another. It counts by the year, not by the day."""
    pattern = _with_defaults(pattern, first)
    origin, count = _period(pattern, first), 0
    for year in range(after.year, through.year + 1):
        new_year = date(year, 1, 1)
        offsets = _picked_in_step(pattern, _twin_year(year), interval, (origin - _period(pattern, new_year)) % interval)
        count += bisect_right(offsets, (through - new_year).days) - bisect_right(offsets, (after - new_year).days)
    return max(count, 0)


@lru_cache(maxsize=2048)
def _picked_in_step(pattern: Pattern, year: int, interval: int, step: int) -> Sequence[int]:
    """Of the pattern's days in a year, those in every `interval`th period, from the `step`th after New Year's on."""
    by_period = _picked_by_period(pattern, year)
    return array("H", chain.from_iterable(by_period[step::interval]))


@lru_cache(maxsize=256)
def _picked_by_period(pattern: Pattern, year: int) -> list[list[int]]:
    new_year = date(year, 1, 1)
    first = _period(pattern, new_year)
    by_period: list[list[int]] = [[] for _ in range(first, _period(pattern, date(year, 12, 31)) + 1)]
    for offset in _picked_in_year(pattern, year):
        by_period[_period(pattern, new_year + timedelta(offset)) - first].append(offset)
    return by_period


def _with_defaults(pattern: Pattern, first: date) -> Pattern:
    """A rule that names no day takes it from the first date."""
    if pattern.unit == "day" or pattern.weekdays or pattern.month_days or pattern.year_days:
        return pattern
    if pattern.unit == "week" or pattern.weeks:
        return pattern._replace(weekdays=(Weekday(first.weekday()),))
    if pattern.unit == "month" or pattern.months:
        return pattern._replace(month_days=(first.day,))
    return pattern._replace(month_days=(first.day,), months=(first.month,))


def _period(pattern: Pattern, day: date) -> int:
    """The running number of the day, week, month or year that holds this day."""
    match pattern.unit:
        case "day":
            return day.toordinal()
        case "week":
            return (day.toordinal() - 1 - pattern.week_start) // 7
        case "month":
            return day.year * 12 + day.month - 1
    return day.year


def _period_start(pattern: Pattern, period: int) -> int:
    match pattern.unit:
        case "day":
            return period
        case "week":
            return period * 7 + 1 + pattern.week_start
        case "month":
            return date(period // 12, period % 12 + 1, 1).toordinal()
    return date(period, 1, 1).toordinal()


def _next_picked(pattern: Pattern, day: date) -> int:
    """The ordinal of the pattern's first day from this one on, or of the next New Year's Day if it has none left."""
    new_year = date(day.year, 1, 1).toordinal()
    offsets = _picked_in_year(pattern, _twin_year(day.year))
    index = bisect_left(offsets, day.toordinal() - new_year)
    return new_year + (offsets[index] if index < len(offsets) else _year_length(day.year))


@cache
def _twin_year(year: int) -> int:
    """One year to stand for all with the same calendar, so that a search over decades works out only a few."""

    def calendar_of(year: int) -> tuple[int, ...]:
        return date(year, 1, 1).weekday(), isleap(year - 1), isleap(year), isleap(year + 1)

    return next(twin for twin in range(2000, 2400) if calendar_of(twin) == calendar_of(year))


@lru_cache(maxsize=2048)
def _picked_in_year(pattern: Pattern, year: int) -> Sequence[int]:
    """The pattern's days in a year, as days since January 1."""
    new_year = date(year, 1, 1).toordinal()
    # Six days more at each end, as BYSETPOS counts within weeks that straddle New Year.
    days = map(date.fromordinal, range(new_year - 6, new_year + _year_length(year) + 6))
    picked = [day for day in days if (not pattern.months or day.month in pattern.months) and _fits(pattern, day)]
    if pattern.positions:
        periods = (list(period) for _, period in groupby(picked, partial(_period, pattern)))
        picked = [
            day
            for period in periods
            for position, day in enumerate(period, 1)
            if _is_among(pattern.positions, position, len(period))
        ]
    return array("H", (day.toordinal() - new_year for day in picked if day.year == year))


def _fits(pattern: Pattern, day: date) -> bool:
    return (
        (not pattern.weekdays or _fits_weekdays(pattern, day))
        and (not pattern.month_days or _fits_month_days(pattern, day))
        and (not pattern.year_days or _is_among(pattern.year_days, *_place_in_year(day)))
        and (not pattern.weeks or _fits_weeks(pattern, day))
    )


def _fits_weekdays(pattern: Pattern, day: date) -> bool:
    nths = [nth for weekday, nth in pattern.weekdays if weekday == day.weekday()]
    if not nths or 0 in nths:
        return bool(nths)
    place = _place_in_month(day) if pattern.unit == "month" or pattern.months else _place_in_year(day)
    return _is_among(nths, *_place_among_same_weekdays(*place))


def _fits_month_days(pattern: Pattern, day: date) -> bool:
    position, length = _place_in_month(day)
    if _is_among(pattern.month_days, position, length):
        return True
    # With BYDAY the day of the month is a condition ("Friday the 31st"), and no other day stands in for it.
    return not pattern.weekdays and (
        (position == length and max(pattern.month_days) > length)
        or (position == 1 and min(pattern.month_days) < -length)
    )


def _fits_weeks(pattern: Pattern, day: date) -> bool:
    # A week belongs to the year that holds its fourth day.
    middle = day + timedelta(3 - (day.weekday() - pattern.week_start) % 7)
    return _is_among(pattern.weeks, *_place_among_same_weekdays(*_place_in_year(middle)))


def _is_among(wanted: Sequence[int], position: int, length: int) -> bool:
    """Whether a position, counted from 1 or from -1 at the end, is wanted."""
    return position in wanted or position - length - 1 in wanted


def _place_in_month(day: date) -> tuple[int, int]:
    return day.day, monthrange(day.year, day.month)[1]


def _place_in_year(day: date) -> tuple[int, int]:
    return (day - date(day.year, 1, 1)).days + 1, _year_length(day.year)


def _place_among_same_weekdays(position: int, length: int) -> tuple[int, int]:
    nth = (position + 6) // 7
    return nth, nth + (length - position) // 7


def _year_length(year: int) -> int:
    return 365 + isleap(year)
