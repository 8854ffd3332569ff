"""The occurrences of a series that follow a todo's own, without those that are skipped or excused.

Nothing here walks from the series' first date, so the cost does not grow with its age.
"""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain.dates import LAST_DAY, instant
from duebook.domain.repeats.recurrence import count_days, days_from
from duebook.domain.repeats.rule import Pattern, parse_rule
from duebook.domain.todo import Series, Todo

_DAY = timedelta(1)


class Occurrence(NamedTuple):
    due_on: date | None
    due_at: datetime | None
    series: Series
    days_moved: int  # from the date that the previous occurrence was first scheduled for

    @property
    def due(self) -> date | datetime:
        return self.due_at or self.series.scheduled


class Cursor(NamedTuple):
    """A point between two occurrences: in this day, after so many of the series' times of day."""

    day: date
    passed: int = 0


class Schedule:
    def __init__(self, todo: Todo, zone: ZoneInfo, today: date) -> None:
        """`zone` is for a series that has none of its own."""
        assert todo.repeat and todo.series
        self._todo, self.series, self.rule = todo, todo.series, parse_rule(todo.repeat)
        series, rule = self.series, self.rule
        self.clocks = ZoneInfo(series.zone) if series.zone else zone
        self._has_hours = series.at is not None and len(rule.hours) > 1 and not todo.repeat_from_completion
        self._times: tuple[time | None, ...] = rule.hours if self._has_hours else (series.at,)
        # A pause with no end excuses only the past, or else the series would seem to be over.
        excused = ((first, today - _DAY if last == LAST_DAY else last) for first, last in todo.excused)
        self._gaps = sorted((first, last) for first, last in (*todo.skip_dates, *excused) if first <= last)
        self.keeps_missed = not todo.repeat_from_completion and (
            todo.if_missed == "keep" if todo.if_missed else rule.pattern.unit in ("month", "year")
        )
        self.scheduled = self._at_reading(series.scheduled, series.at)
        # Moving a due passes over the dates before it, unless they stay owed.
        self.position = self.scheduled if self.keeps_missed else max(self.scheduled, self.due)

    @property
    def due(self) -> Cursor:
        todo, series = self._todo, self.series
        # A skipped time can land after midnight. That must not cost the next day its occurrence.
        if series.at is not None and todo.due_at == instant(series.scheduled, series.at, self.clocks):
            return self.scheduled
        if todo.due_at and self._has_hours:
            return self.at(todo.due_at)
        return self.end_of(todo.due_day(self.clocks) or series.scheduled)

    def end_of(self, day: date) -> Cursor:
        return Cursor(day, len(self._times))

    def at(self, moment: datetime) -> Cursor:
        """After all that has come by this moment. A day without a time has come at its midnight."""
        day = moment.astimezone(self.clocks).date()
        return Cursor(day, sum(at is None or instant(day, at, self.clocks) <= moment for at in self._times))

    def _at_reading(self, day: date, reading: time | None) -> Cursor:
        return Cursor(day, sum(at is None or reading is None or at <= reading for at in self._times))

    @property
    def last(self) -> Cursor:
        """Where UNTIL ends it. A day is the same in every zone, so an all-day series ends on the day as written."""
        until = self.rule.until or LAST_DAY
        if not isinstance(until, datetime):
            return self.end_of(until)
        if until.tzinfo and self.series.at is not None and until.date() < LAST_DAY and until.year > 1:
            return self.at(until)
        return self._at_reading(until.date(), until.time())

    def after(self, cursor: Cursor) -> Iterator[Occurrence]:
        """The rule's own occurrences. Those that are passed over use up COUNT."""
        rule, number, previous = self.rule, self.series.number, None
        for low, high in self._stretches(cursor, self.last):
            if rule.times:
                number = self.series.number + self._count(self.scheduled, low)
            for day in days_from(rule.pattern, rule.interval, self.series.first, low.day):
                if day > high.day:
                    break
                for at in (at for passed, at in enumerate(self._times, 1) if low < (day, passed) <= high):
                    number += 1
                    if rule.times and number > rule.times:
                        return
                    occurrence = self._occurrence(day, at, number)
                    # Where the clocks skip an hour or a day, two times of a series can fall on one instant.
                    if at is None or occurrence.due_at not in (previous, self._own_instant()):
                        yield occurrence
                    previous = occurrence.due_at

    def count_between(self, low: Cursor, high: Cursor) -> int:
        """How many occurrences `after(low)` has up to `high`."""
        rule, count = self.rule, 0
        for start, end in self._stretches(low, min(high, self.last)):
            more = self._count(start, end)
            if rule.times:
                more = min(more, rule.times - self.series.number - self._count(self.scheduled, start))
            count += max(more, 0)
        return count

    def after_completion(self, done: date) -> Iterator[Occurrence]:
        """For a repeat from completion, if each one is done on its day."""
        number = self.series.number
        while following := next(self.at_intervals(done, done, number), None):
            yield following
            done, number = following.series.scheduled, number + 1

    def at_intervals(self, anchor: date, after: date, number: int) -> Iterator[Occurrence]:
        """Candidates for the one after `number`: whole intervals from `anchor`, each moved on to a day that fits."""
        rule = self.rule
        if rule.times and number >= rule.times:
            return
        for earliest in days_from(Pattern(rule.pattern.unit), rule.interval, anchor, max(anchor, after) + _DAY):
            if not (day := self._first_fitting(earliest)):
                return
            if day > after:
                yield self._occurrence(day, self.series.at, number + 1)
                after = day

    def _first_fitting(self, earliest: date) -> date | None:
        for low, high in self._stretches(Cursor(earliest), self.last):
            start = low.day + _DAY if low.passed else low.day
            if (day := next(days_from(self.rule.pattern, 1, start, start), None)) and self.end_of(day) <= high:
                return day
        return None

    def _stretches(self, low: Cursor, high: Cursor) -> Iterator[tuple[Cursor, Cursor]]:
        """The parts of this span that lie in no gap."""
        for first, last in self._gaps:
            if low < (end := min(Cursor(first), high)):
                yield low, end
            low = max(low, self.end_of(last))
        if low < high:
            yield low, high

    def _count(self, low: Cursor, high: Cursor) -> int:
        def days(first: date, last: date) -> int:
            return count_days(self.rule.pattern, self.rule.interval, self.series.first, first - _DAY, last)

        before, beyond = low.passed, len(self._times) - high.passed
        whole = days(low.day, high.day) * len(self._times)
        return max(0, whole - before * days(low.day, low.day) - beyond * days(high.day, high.day))

    def _own_instant(self) -> datetime | None:
        return None if self.series.at is None else instant(self.series.scheduled, self.series.at, self.clocks)

    def _occurrence(self, day: date, at: time | None, number: int) -> Occurrence:
        series = replace(self.series, scheduled=day, number=number, at=at, ahead=0)
        due_on, due_at = (day, None) if at is None else (None, instant(day, at, self.clocks))
        return Occurrence(due_on, due_at, series, (day - self.series.scheduled).days)
