"""Reminder times that depend on a calendar: an overdue repeat's later times, and `remind` on a day without a time.

The database schedules all others by itself. For these it wakes a sender, which says what rings and when to look again.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Struct

from duebook.domain.dates import midnight
from duebook.domain.reminders import MAX_LATENESS, MOST_MISSED
from duebook.domain.repeats.series import later_times
from duebook.domain.todo import Todo


class Progress(Struct, gc=False):
    """How far one member has got. It holds clock readings, so that nothing rings twice after a change of zone."""

    passed: datetime = datetime.min  # the latest time that has come
    last_missed: datetime = datetime.min  # the latest occurrence that rang
    missed: int = 0
    looked: datetime | None = None  # the clock reading when a sender last advanced this
    rang: datetime | None = None  # in UTC, the last ring; current_notifications accepts it even before `since`


class Audience(Struct, gc=False):
    user_id: str
    timezone: str
    is_recipient: bool


class ComputedReminder(Struct, gc=False):
    todo: Todo
    members: list[Audience]  # none while its list is archived
    since: datetime
    wake_at: datetime
    progress: dict[str, Progress]


class Ring(Struct, gc=False):
    user_id: str
    moment: datetime
    through: datetime
    is_last: bool


class ReminderStep(Struct, gc=False):
    todo_id: str
    since: datetime
    was_at: datetime
    wake_at: datetime | None = None
    progress: dict[str, Progress] = {}
    rings: list[Ring] = []


class _Time(NamedTuple):
    moment: datetime
    occurrence: datetime


def advance(reminder: ComputedReminder, now: datetime) -> ReminderStep:
    """Every member's times are followed, as any of them may be a recipient by the next one."""
    step = ReminderStep(reminder.todo.id, reminder.since, reminder.wake_at)
    next_times, is_wanted = [], False
    for member in reminder.members:
        ring, next_time = _advance_member(reminder, member, step, now)
        step.rings += [ring] if ring else []
        next_times += [next_time] if next_time else []
        is_wanted |= bool(next_time and member.is_recipient)
    step.wake_at = min(next_times) if is_wanted else None
    return step


def _advance_member(
    reminder: ComputedReminder, member: Audience, step: ReminderStep, now: datetime
) -> tuple[Ring | None, datetime | None]:
    """The latest time that has come for them, if it rings, and their next."""
    todo, known = reminder.todo, reminder.progress.get(member.user_id)
    zone = ZoneInfo((todo.series.zone or "UTC") if todo.due_at and todo.series else member.timezone)
    progress = step.progress[member.user_id] = known or Progress()
    # A journey east can put a time that was still to come before `since`.
    since = min(reminder.since, progress.looked.replace(tzinfo=zone)) if progress.looked else reminder.since
    after = max(since.astimezone(UTC), now - MAX_LATENESS)
    progress.looked = now.astimezone(zone).replace(tzinfo=None)
    if not known:
        after = max(after, reminder.wake_at - timedelta(microseconds=1))

    ring = None
    for moment, occurrence in _times(todo, zone, after, now):
        reading, occurrence_reading = (each.astimezone(zone).replace(tzinfo=None) for each in (moment, occurrence))
        is_new_occurrence = occurrence_reading > progress.last_missed
        if reading <= progress.passed or (is_new_occurrence and progress.missed >= MOST_MISSED):
            continue
        if moment > now:
            return ring, moment
        progress.passed = reading
        if member.is_recipient:
            progress.rang = moment.astimezone(UTC)
            if is_new_occurrence:
                progress.last_missed, progress.missed = occurrence_reading, progress.missed + 1
            is_last = progress.missed >= MOST_MISSED and (moment == occurrence or not todo.due_at)
            # A timed todo's own due counts as missed, but the database rings it.
            ring = Ring(member.user_id, moment, occurrence, is_last) if moment != todo.due_at else ring
    return ring, None


def _times(todo: Todo, zone: ZoneInfo, after: datetime, now: datetime) -> list[_Time]:
    """In order, from `after` to well past `now`, as a change of zone can put times that have rung ahead again."""
    due, early = _as_instant(todo.due_at or todo.due_on, zone), timedelta(minutes=todo.remind or 0)
    times = {_Time(todo.due_at or due - early, due)}
    # Two runs, because `remind` may reach back over many occurrences.
    for lead in {early, timedelta()} if todo.due_at else {early}:
        for occurrence in _occurrences(todo, zone, max(after, due) + lead, now + lead + 2 * MAX_LATENESS):
            times.add(_Time(occurrence - lead, occurrence))
    return sorted(each for each in times if each.moment > after)


def _occurrences(todo: Todo, zone: ZoneInfo, after: datetime, until: datetime) -> Iterator[datetime]:
    """The series' later times, up to the first that is past `until`."""
    for each in later_times(todo, zone, after):
        yield (occurrence := _as_instant(each, zone))
        if occurrence > until:
            return


def _as_instant(due: date | datetime | None, zone: ZoneInfo) -> datetime:
    assert due
    return due if isinstance(due, datetime) else midnight(due, zone)
