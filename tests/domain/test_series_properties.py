"""What holds for any rule and any zone."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from duebook.domain.dates import instant, zone_names
from duebook.domain.errors import Refused
from duebook.domain.repeats.recurrence import days_from
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.repeats.series import later_occurrences, next_occurrence, start_series
from duebook.domain.todo import Todo
from tests.domain.repeating import Repeating

DAY = timedelta(1)
CODES = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
seeded = settings(max_examples=300, derandomize=True, deadline=None)
days = st.dates(date(1990, 1, 1), date(2060, 1, 1))


def some(values):
    return st.lists(values, min_size=1, max_size=3, unique=True).map(lambda chosen: ",".join(map(str, chosen)))


def signed(high):
    return st.integers(-high, high).filter(bool)


def rule_of(frequency, required=None, **optional):
    common = {"INTERVAL": st.integers(1, 5), "WKST": st.sampled_from(CODES)}
    parts = st.fixed_dictionaries({"FREQ": st.just(frequency), **(required or {})}, optional=common | optional)
    return parts.map(lambda parts: ";".join(f"{name}={value}" for name, value in parts.items()))


weekdays, months, month_days = some(st.sampled_from(CODES)), some(st.integers(1, 12)), some(signed(28))
numbered_weekdays = some(st.builds("{}{}".format, signed(4), st.sampled_from(CODES)))
rules = st.one_of(
    rule_of("DAILY", BYDAY=weekdays, BYMONTH=months, BYMONTHDAY=month_days),
    rule_of("WEEKLY", BYDAY=weekdays, BYMONTH=months, BYSETPOS=st.sampled_from([1, -1])),
    rule_of("MONTHLY", BYDAY=weekdays, BYMONTH=months, BYMONTHDAY=month_days),
    rule_of("MONTHLY", {"BYDAY": weekdays}, BYSETPOS=some(signed(4))),
    rule_of("MONTHLY", {"BYDAY": numbered_weekdays}),
    rule_of("YEARLY", BYDAY=weekdays | numbered_weekdays, BYMONTH=months, BYSETPOS=st.sampled_from([1, -1])),
    rule_of("YEARLY", {"BYMONTHDAY": month_days}, BYMONTH=months),
    rule_of("YEARLY", {"BYYEARDAY": some(signed(366))}),
    rule_of("YEARLY", {"BYWEEKNO": some(signed(51)), "BYDAY": weekdays}),
)


@seeded
@given(rules, days, st.integers(7, 2000))
def test_the_days_are_dateutils_wherever_no_month_lacks_the_day(text, first, days_later):
    # The first week is left out: dateutil counts a weekly BYSETPOS from the first date, not from the week's start.
    first, rule = first.replace(day=min(first.day, 28)), parse_rule(text)
    earliest = first + timedelta(days_later)
    ours = list(islice(days_from(rule.pattern, rule.interval, first, earliest), 8))
    assume(ours)  # dateutil takes seconds over a rule that never fires
    theirs = rrulestr(text, dtstart=datetime.combine(first, time())).xafter(
        datetime.combine(earliest, time()), count=len(ours), inc=True
    )
    assert ours == [moment.date() for moment in theirs]


@seeded
@given(rules, days, st.none() | st.integers(1, 6), st.booleans(), st.integers(-30, 400))
def test_later_occurrences_are_what_completing_on_time_gives(text, due, count, from_completion, days_late):
    try:
        todo = Repeating(text + (f";COUNT={count}" if count else ""), str(due), from_completion=from_completion)
    except Refused:
        assume(False)
    today, through = str(due + timedelta(days_late)), str(due + timedelta(days_late + 90))
    foretold, made = todo.later(through, today), []
    while (following := todo.complete(max(today, todo.due))) and following <= through:
        made.append(following)
    assert foretold == made
    assert all(earlier < later for earlier, later in pairwise([max(today, str(due)), *made]))


def clock_changes(zone, year):
    """The first hour, in UTC, of each new offset."""
    weeks = [datetime(year, 1, 1, tzinfo=UTC) + 7 * week * DAY for week in range(54)]
    for start, end in pairwise(weeks):
        before = start.astimezone(zone).utcoffset()
        if end.astimezone(zone).utcoffset() != before:
            hours = (start + timedelta(hours=hour) for hour in range(169))
            yield next(hour for hour in hours if hour.astimezone(zone).utcoffset() != before)


def test_in_every_zone_the_next_occurrence_exists_on_its_clocks_and_moves_forward():
    # Kwajalein, Kiritimati and Apia each skipped a whole day in one of the earlier years.
    changes = [
        (zone, change)
        for zone in map(ZoneInfo, zone_names().values())
        for year in (1993, 1994, 2011, 2027)
        for change in clock_changes(zone, year)
    ]
    assert len(changes) > 1000
    for zone, change in changes:
        for minutes in (-90, -30, 15, 45):
            reading = change.astimezone(zone).replace(tzinfo=None) + timedelta(minutes=minutes)
            check_daily_series(zone, reading.date() - 3 * DAY, reading.time())


def check_daily_series(zone, first, at):
    todo = Todo("id", "list", "title", due_at=instant(first, at, zone), repeat="FREQ=DAILY")
    start_series(todo, first, zone, at)
    now = todo.due_at
    assert len(later_occurrences(todo, now, zone, first + 6 * DAY)) >= 5, zone
    for _ in range(6):
        _, due_at, series, days_moved = next_occurrence(todo, now, zone)
        assert timedelta(0) < due_at - todo.due_at <= 2 * DAY, zone
        wanted = datetime.combine(series.scheduled, at, zone)
        gap = max(wanted.replace(fold=1).utcoffset() - wanted.utcoffset(), timedelta(0))
        assert due_at.astimezone(zone).replace(tzinfo=None) == wanted.replace(tzinfo=None) + gap, zone
        assert due_at.astimezone(zone).fold == 0, zone
        assert days_moved == 1 or due_at - todo.due_at == DAY, zone
        todo.due_at, todo.series = due_at, series
