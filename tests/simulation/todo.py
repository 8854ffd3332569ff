"""One todo of the model, which stands for a repeat's open occurrence. The rules are those of docs/using/."""

from bisect import bisect_right
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import count, takewhile
from zoneinfo import ZoneInfo

from tests.simulation.series import Series, instant, midnight, reading

DAY = timedelta(days=1)
MOST_MISSED = 30


@dataclass
class Hold:
    """A `start`, and the days that it has excused."""

    start: date | None = None
    excused: set = field(default_factory=set)

    def covers(self, day):
        return self.start is not None and day < self.start

    def set(self, start, today):
        days = (today + DAY * each for each in range((start - today).days)) if start else ()
        self.start, self.excused = start, {day for day in self.excused if day < today}.union(days)


@dataclass
class Member:
    name: str
    zone: ZoneInfo
    day_order: list = field(default_factory=list)  # titles
    ordered_on: date | None = None

    def today(self, now):
        return now.astimezone(self.zone).date()


@dataclass
class TodoList:
    name: str
    owner: str
    members: set
    muted: set = field(default_factory=set)
    hold: Hold = field(default_factory=Hold)


@dataclass
class Todo:
    title: str
    list: TodoList
    author: str
    due: datetime  # on the clocks of `zone`
    zone: ZoneInfo | None  # None for a day without a time
    series: Series | None = None
    own_date: datetime | None = None
    due_set_at: datetime | None = None
    remind: int | None = None
    notify: tuple = ()
    rotate: tuple = ()
    turn: str | None = None
    assignee: str | None = None
    assigner: str | None = None
    occurrence: int = 0
    streak: int = 0
    spent: int = 0
    skip_dates: set = field(default_factory=set)
    hold: Hold = field(default_factory=Hold)
    snoozes: dict = field(default_factory=dict)
    commenters: set = field(default_factory=set)

    def moment(self, when, member):
        """A day begins at each member's own midnight."""
        return instant(when, self.zone or member.zone)

    def day(self, when, member):
        return reading(self.moment(when, member), member.zone).date()

    def is_on_hold(self, day):
        return self.hold.covers(day) or self.list.hold.covers(day)

    def is_excused(self, day):
        return day in self.hold.excused or day in self.list.hold.excused

    def _occurs(self, when):
        return when.date() not in self.skip_dates and not self.is_excused(when.date())

    def _dates_after(self, when):
        dates = self.series.dates
        return (dates[index] for index in range(bisect_right(dates, when), len(dates)) if self._occurs(dates[index]))

    def later_dates(self):
        """Those after its own date and after its due, which means on a later day unless the rule has several hours."""
        if self.series.from_completion:
            return (self._first_day_from(self.due + self.series.interval * each) for each in count(1))
        due = self.due if self.series.several_hours else midnight(self.due.date() + DAY) - timedelta.resolution
        return self._dates_after(max(self.own_date, due))

    def ringing_dates(self):
        """Each with its number in a row of missed ones, which a pause breaks."""
        number, previous = 1, self.due
        yield number, previous
        paused = self.hold.excused | self.list.hold.excused
        for when in self.later_dates() if self.series else ():
            number = 1 if any(previous.date() <= day < when.date() for day in paused) else number + 1
            if number <= MOST_MISSED:
                yield number, when
            elif all(day < when.date() for day in paused):
                return
            previous = when

    def _owed_dates(self):
        return self._dates_after(self.own_date) if self.series.keeps_missed else self.later_dates()

    def missed(self, member, now):
        if not self.series or self.series.from_completion:
            return 0
        return len([*takewhile(lambda when: self.day(when, member) < member.today(now), self._owed_dates())])

    def is_in_today(self, member, today):
        return not self.is_on_hold(today) and (self.day(self.due, member) <= today or self.hold.start == today)

    def is_late(self, member, now):
        if self.is_excused(self.day(self.due, member)):
            return self.missed(member, now) > 0
        return self.day(self.due, member) < member.today(now)

    def is_overdue(self, member, now):
        is_past = self.moment(self.due, member) < now if self.zone else self.due.date() < member.today(now)
        return is_past and not self.is_on_hold(member.today(now))

    def _first_day_from(self, when):
        return next(filter(self._occurs, (when + DAY * each for each in count())))

    def date_after_tick(self, member, made_at, interval_from):
        if self.series.from_completion:
            done = datetime.combine(reading(interval_from, self.zone or member.zone).date(), self.series.first.time())
            return self._first_day_from(done + self.series.interval)
        if self.series.keeps_missed:
            return next(self._owed_dates())
        return next(when for when in self._owed_dates() if self.moment(when, member) > made_at)

    def date_after_skip(self, member, now):
        if self.series.keeps_missed:
            return next(self._owed_dates())
        today = reading(now, self.zone or member.zone).date()
        when = next(when for when in self.later_dates() if when.date() >= today)
        return datetime.combine(when.date(), self.series.first.time()) if self.series.from_completion else when

    def move_to(self, due, now):
        if due != self.due:
            self.due, self.due_set_at, self.snoozes = due, now, {}

    def pass_turn(self):
        after = self.rotate.index(self.turn) + 1
        order = self.rotate[after:] + self.rotate[:after]
        self.turn = self.assignee = next(name for name in order if name in self.list.members)

    def recipients(self):
        members = self.list.members
        usual = self.assignee or (self.author if self.author in members else self.list.owner)
        return {usual} | (members if "everyone" in self.notify else members.intersection(self.notify))
