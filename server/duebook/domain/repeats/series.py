"""A repeating todo's series: where it starts, what a tick or a skip leads to, and what has been missed."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from duebook.domain.dates import UTC_ZONE, end_of_day, instant
from duebook.domain.errors import BadRepeat
from duebook.domain.repeats.recurrence import days_from
from duebook.domain.repeats.rule import Rule, parse_rule
from duebook.domain.repeats.schedule import Cursor, Occurrence, Schedule
from duebook.domain.todo import DayRange, Series, Todo

_DAY = timedelta(1)
_FORETOLD_COMPLETIONS = 1_000  # each counts from the one before, so there is no jumping ahead


def start_series(
    todo: Todo, today: date, zone: ZoneInfo | None, typed_time: time | None = None, now: datetime | None = None
) -> None:
    """Start a series at the todo's due, which need not fit the rule; without one, at the rule's nearest date.

    `typed_time` is the due's time as it was entered. It differs from the stored one when the clocks skip it that day.
    Of the rule's own times of day, the series starts with the first that is still to come at `now`.
    """
    assert todo.repeat is not None
    rule, clocks = parse_rule(todo.repeat), zone or UTC_ZONE
    earliest = today + _DAY if rule.hours and not _hours_to_come(rule, today, clocks, now) else today
    first = todo.due_day(clocks) or next(days_from(rule.pattern, 1, today, earliest), None)
    if first is None or not any(days_from(rule.pattern, rule.interval, first, first)):
        raise BadRepeat("This repeat never fires: no date fits all its parts. Send fewer BY parts, or another `due`.")
    at = next(iter(_hours_to_come(rule, first, clocks, now)), rule.at)
    if todo.due_at and len(rule.hours) != 1:
        at = todo.due_at.astimezone(clocks).time().replace(fold=0)
        if typed_time is not None and not typed_time.tzinfo and instant(first, typed_time, clocks) == todo.due_at:
            at = typed_time
    todo.series = Series(first, first, at=at, zone=zone.key if zone and at is not None else None)
    if todo.due_at is None:
        todo.due_on, todo.due_at = (first, None) if at is None else (None, instant(first, at, clocks))
    require_before_end(todo, clocks)


def _hours_to_come(rule: Rule, day: date, clocks: ZoneInfo, now: datetime | None) -> list[time]:
    return [at for at in rule.hours if now is None or instant(day, at, clocks) > now]


def require_before_end(todo: Todo, zone: ZoneInfo) -> None:
    assert todo.series
    first = todo.series.scheduled
    if (schedule := Schedule(todo, zone, first)).scheduled > schedule.last:
        raise BadRepeat(
            f"This repeat never fires: it ends before its first date, {first}. Send a later UNTIL, or none."
        )


def _schedule(todo: Todo, now: datetime, zone: ZoneInfo) -> Schedule | None:
    return Schedule(todo, zone, now.astimezone(zone).date()) if todo.repeat and todo.series else None


def _settled(schedule: Schedule, through: datetime) -> Cursor:
    """How far a tick takes the series."""
    return schedule.position if schedule.keeps_missed else max(schedule.position, schedule.at(through))


def next_occurrence(todo: Todo, now: datetime, zone: ZoneInfo, through: datetime | None = None) -> Occurrence | None:
    """What completing the todo at `now` leads to; None if it does not repeat, or its series is over.

    The tick passes over no time after `through`, which is `now` unless given.
    """
    if not (schedule := _schedule(todo, now, zone)):
        return None
    if todo.repeat_from_completion:
        return next(schedule.after_completion(now.astimezone(schedule.clocks).date()), None)
    return next(schedule.after(_settled(schedule, through or now)), None)


def passed_over(todo: Todo, now: datetime, zone: ZoneInfo, through: datetime) -> int:
    """How many missed dates a tick passes over. Today's is not missed yet, unless the series has several a day."""
    if todo.repeat_from_completion or not (schedule := _schedule(todo, now, zone)):
        return 0
    settled, today = _settled(schedule, through), Cursor(now.astimezone(schedule.clocks).date())
    return schedule.count_between(schedule.position, settled if len(schedule.rule.hours) > 1 else min(settled, today))


def belongs_to_earlier(todo: Todo, day: date) -> bool:
    """Whether a tick on this day would be one of an occurrence that is already settled."""
    if not (todo.repeat and (series := todo.series)):
        return False
    if todo.repeat_from_completion:
        return series.last_done is not None and series.last_done >= day
    rule = parse_rule(todo.repeat)
    dates = days_from(rule.pattern, rule.interval, series.first, max(day, series.first))
    return next(dates, date.max) < series.scheduled


def occurrence_after_skip(todo: Todo, now: datetime, zone: ZoneInfo) -> Occurrence | None:
    """The first from today on; but the very next where missed dates are kept."""
    if not (schedule := _schedule(todo, now, zone)):
        return None
    today = now.astimezone(schedule.clocks).date()
    if todo.repeat_from_completion:
        return next(schedule.at_intervals(schedule.due.day, today - _DAY, schedule.series.number), None)
    position = schedule.position
    return next(schedule.after(position if schedule.keeps_missed else max(position, Cursor(today))), None)


def later_occurrences(
    todo: Todo, now: datetime, zone: ZoneInfo, through: date, since: date | None = None
) -> list[date | datetime]:
    """The dues after this one from today or `since` on, if each is completed on its day, and an overdue one now."""
    if not (schedule := _schedule(todo, now, zone)):
        return []
    occurrences: Iterator[Occurrence]
    since = since or now.astimezone(zone).date()
    if todo.repeat_from_completion:
        done = max(now.astimezone(schedule.clocks).date(), schedule.due.day)
        occurrences = islice(schedule.after_completion(done), _FORETOLD_COMPLETIONS)
    else:  # the series' clocks may be a day behind the reader's
        occurrences = schedule.after(max(_settled(schedule, now), Cursor(since - 2 * _DAY)))

    def day_of(due: date | datetime) -> date:
        return due.astimezone(zone).date() if isinstance(due, datetime) else due

    dues = takewhile(lambda due: day_of(due) <= through, (each.due for each in occurrences))
    return [due for due in dues if day_of(due) >= since]


def later_times(todo: Todo, zone: ZoneInfo, after: datetime) -> Iterator[datetime | date]:
    """The times, later than the due and `after`, at which an open occurrence rings again. A day is its midnight."""
    if not (schedule := _schedule(todo, after, zone)):
        return
    cursor = schedule.at(max(after, todo.due_at or after))
    if todo.repeat_from_completion:
        # A day that fits the BY parts, and is not left out, may lie well after the interval that leads to it.
        may_be_later = any(schedule.rule.pattern[1:]) or todo.skip_dates or todo.excused
        since = cursor.day - timedelta(366 if may_be_later else 1)
        intervals = schedule.at_intervals(schedule.due.day, since, 0)
        yield from (each.due for each in intervals if schedule.end_of(each.series.scheduled) > cursor)
    else:
        yield from (each.due for each in schedule.after(max(schedule.scheduled, schedule.due, cursor)))


def missed_dates(todo: Todo, today: date, zone: ZoneInfo) -> int:
    """How many later dates of an open occurrence's series also lie before today, on the reader's clocks."""
    if not (todo.is_open and todo.repeat and todo.series and todo.series.scheduled < today):
        return 0
    schedule = Schedule(todo, zone, today)
    last_night = schedule.at(end_of_day(today - _DAY, zone))
    return 0 if todo.repeat_from_completion else schedule.count_between(schedule.position, last_night)


def is_on_time(todo: Todo, today: date, zone: ZoneInfo) -> bool:
    """Until a day has passed on which it was due and not excused."""
    day = todo.due_day(zone) or today
    return day >= today or (covers(todo.excused, day) and not missed_dates(todo, today, zone))


def current_streak(todo: Todo, today: date, zone: ZoneInfo) -> int:
    return todo.streak if todo.streak and is_on_time(todo, today, zone) else 0


def covers(ranges: tuple[DayRange, ...], day: date) -> bool:
    return any(first <= day <= last for first, last in ranges)
