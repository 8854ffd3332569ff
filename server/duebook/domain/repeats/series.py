"""A repeating todo's series: where it starts, and what completing an occurrence leads to."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from duebook.domain.dates import UTC_ZONE, instant
from duebook.domain.errors import BadRepeat
from duebook.domain.repeats.recurrence import count_days, days_from
from duebook.domain.repeats.rule import Pattern, Rule, parse_rule
from duebook.domain.todo import Series, Todo

_DAY = timedelta(1)


class Occurrence(NamedTuple):
    due_on: date | None
    due_at: datetime | None
    series: Series
    days_moved: int  # from the date that the previous occurrence was first scheduled for


def start_series(todo: Todo, today: date, zone: ZoneInfo | None, typed_time: time | None = None) -> None:
    """Start a series at the todo's due, which need not fit the rule; without one, at the rule's nearest date.

    `typed_time` is the due's time as it was entered. It differs from the stored one when the clocks skip it that day.
    """
    assert todo.repeat is not None
    rule, clocks = parse_rule(todo.repeat), zone or UTC_ZONE
    first = todo.due_day(clocks) or next(days_from(rule.pattern, 1, today, today), None)
    if first is None or not any(days_from(rule.pattern, rule.interval, first, first)):
        raise BadRepeat("This repeat never fires: no date fits all its parts. Send fewer BY parts, or another `due`.")
    at = rule.at
    if at is None and todo.due_at:
        at = todo.due_at.astimezone(clocks).time().replace(fold=0)
        if typed_time is not None and not typed_time.tzinfo and instant(first, typed_time, clocks) == todo.due_at:
            at = typed_time
    if _is_past_until(rule, first, at, clocks):
        raise BadRepeat(
            f"This repeat never fires: it ends before its first date, {first}. Send a later UNTIL, or none."
        )
    if todo.due_at is None:
        todo.due_on, todo.due_at = _due(first, at, clocks)
    todo.series = Series(first, first, at=at, zone=zone.key if zone and at is not None else None)


def next_occurrence(todo: Todo, now: datetime, zone: ZoneInfo) -> Occurrence | None:
    """What completing or skipping the todo now leads to; None if it does not repeat, or its series is over."""
    return next(_occurrences(todo, now, zone, wait_until_due=False), None)


def later_occurrences(todo: Todo, now: datetime, zone: ZoneInfo, through: date) -> list[date | datetime]:
    """The dues after this one, if each is completed on its day, and an overdue one today."""
    dues: list[date | datetime] = []
    for occurrence in _occurrences(todo, now, zone, wait_until_due=True):
        day = occurrence.due_at.astimezone(zone).date() if occurrence.due_at else occurrence.series.scheduled
        if day > through:
            break
        dues.append(occurrence.due_at or day)
    return dues


def _occurrences(todo: Todo, now: datetime, zone: ZoneInfo, *, wait_until_due: bool) -> Iterator[Occurrence]:
    if not (todo.repeat and todo.series):
        return
    rule, series = parse_rule(todo.repeat), todo.series
    clocks = ZoneInfo(series.zone) if series.zone else zone
    today, due_day = now.astimezone(clocks).date(), _due_day(todo, series, clocks)
    days: Iterator[tuple[int, date]]
    if todo.repeat_from_completion:
        completed = max(today, due_day) if wait_until_due else today
        days, previous = enumerate(_days_from_completion(rule, completed), series.number + 1), None
    else:
        days, previous = _numbered_days_after(rule, series, max(today, due_day, series.scheduled)), todo.due_at
    for number, day in days:
        if (rule.times and number > rule.times) or _is_past_until(rule, day, series.at, clocks):
            return
        due_on, due_at = _due(day, series.at, clocks)
        # Where a zone skipped a whole day, two dates of a daily series fall on one instant.
        if not (due_at and previous and due_at <= previous):
            moved = Series(series.first, day, number, series.at, series.zone)
            yield Occurrence(due_on, due_at, moved, (day - series.scheduled).days)
            previous = due_at


def _due_day(todo: Todo, series: Series, clocks: ZoneInfo) -> date:
    # A skipped time can land after midnight. That must not cost the next day its occurrence.
    if series.at is not None and todo.due_at == instant(series.scheduled, series.at, clocks):
        return series.scheduled
    return todo.due_day(clocks) or series.scheduled


def _numbered_days_after(rule: Rule, series: Series, after: date) -> Iterator[tuple[int, date]]:
    """Missed dates use up COUNT, so a rule that has one counts them."""
    missed = count_days(rule.pattern, rule.interval, series.first, series.scheduled, after) if rule.times else 0
    return enumerate(days_from(rule.pattern, rule.interval, series.first, after + _DAY), series.number + missed + 1)


def _days_from_completion(rule: Rule, completed: date) -> Iterator[date]:
    """One interval after each completion; with BY parts, the first day from then on that fits them."""
    while earliest := next(days_from(Pattern(rule.pattern.unit), rule.interval, completed, completed + _DAY), None):
        day = next(days_from(rule.pattern, 1, earliest, earliest), None)
        if day is None:
            return
        yield day
        completed = day


def _due(day: date, at: time | None, clocks: ZoneInfo) -> tuple[date | None, datetime | None]:
    return (day, None) if at is None else (None, instant(day, at, clocks))


def _is_past_until(rule: Rule, day: date, at: time | None, clocks: ZoneInfo) -> bool:
    if not isinstance(rule.until, datetime):
        return rule.until is not None and day > rule.until
    if at is None:  # A day is the same in every zone, so an all-day series ends on the day as written.
        return day > rule.until.date()
    return (instant(day, at, clocks) if rule.until.tzinfo else datetime.combine(day, at)) > rule.until
