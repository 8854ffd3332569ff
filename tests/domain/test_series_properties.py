"""What holds for any rule and any zone."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from duebook.domain.dates import UTC_ZONE, instant, zone_names
from duebook.domain.errors import Refused
from duebook.domain.repeats.recurrence import days_from
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.repeats.series import (
    later_occurrences,
    later_times,
    missed_dates,
    next_occurrence,
    occurrence_after_skip,
    start_series,
)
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
    assert foretold == [day for day in made if day >= today]
    assert all(earlier < later for earlier, later in pairwise([str(due), *made]))


counts, hour_sets = st.none() | st.integers(1, 40), st.sets(st.integers(0, 23), max_size=3)
ranges = st.lists(st.tuples(st.integers(1, 120), st.integers(0, 40)), max_size=3)


@seeded
@given(rules, days, counts, hour_sets, st.sampled_from(["skip", "keep"]), ranges, ranges, st.integers(-48, 150 * 24))
def test_ticks_skips_rings_and_missed_dates_agree_with_a_list_of_every_time(
    text, first, count, hours, if_missed, skipped, excused, hours_late
):
    def as_days(spans):
        return tuple((first + start * DAY, first + (start + length) * DAY) for start, length in spans)

    def moment(due):
        return due if isinstance(due, datetime) else datetime.combine(due, time(), UTC)

    def soon(occurrence):
        return moment(occurrence.due) if occurrence and moment(occurrence.due).date() <= horizon else None

    text += f";COUNT={count}" * bool(count) + f";BYHOUR={','.join(map(str, hours))}" * bool(hours)
    try:
        todo = Repeating(text, str(first)).todo
    except Refused:
        assume(False)
    todo.if_missed, todo.skip_dates, todo.excused = if_missed, as_days(skipped), as_days(excused)
    rule, due, horizon = parse_rule(text), moment(todo.due_at or first), first + 400 * DAY
    dates = takewhile(horizon.__ge__, days_from(rule.pattern, rule.interval, first, first))
    every = [datetime.combine(day, time(hour), UTC) for day in dates for hour in sorted(hours) or [0]]
    later = [each for each in every if each > due][: count - 1 if count else None]
    later = [each for each in later if not any(a <= each.date() <= b for a, b in todo.skip_dates + todo.excused)]
    now = due + timedelta(hours=hours_late)
    to_come, from_today = [each for each in later if each > now], [each for each in later if each.date() >= now.date()]

    assert missed_dates(todo, now.date(), UTC_ZONE) == len(later) - len(from_today)
    assert [moment(each) for each in islice(later_times(todo, UTC_ZONE, now), len(to_come))] == to_come
    assert soon(next_occurrence(todo, now, UTC_ZONE)) == next(iter(later if if_missed == "keep" else to_come), None)
    skipped_to = occurrence_after_skip(todo, now, UTC_ZONE)
    assert soon(skipped_to) == next(iter(later if if_missed == "keep" else from_today), None)


def clock_changes(zone, year):
    """The first hour, in UTC, of each new offset."""
    weeks = [datetime(year, 1, 1, tzinfo=UTC) + 7 * week * DAY for week in range(54)]
    for start, end in pairwise(weeks):
        before = start.astimezone(zone).utcoffset()
        if end.astimezone(zone).utcoffset() != before:
            hours = (start + timedelta(hours=hour) for hour in range(169))
            yield next(hour for hour in hours if hour.astimezone(zone).utcoffset() != before)


@pytest.mark.slow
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
