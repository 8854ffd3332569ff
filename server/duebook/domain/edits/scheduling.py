"""Setting and moving a todo's dates."""

from collections.abc import Iterable
from datetime import date, datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.dates import UTC_ZONE, DueSpec, add_days, instant, resolve_day, resolve_moment, same_clock_in
from duebook.domain.errors import Refused
from duebook.domain.repeats.moving import moved_rule
from duebook.domain.repeats.series import start_series
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace


def _floating_for(moments: Iterable[DueSpec], workspace: Workspace) -> str | None:
    floats = workspace.profile.timezone is None and any(moment.is_clock_reading for moment in moments)
    return workspace.profile.user_id if floats else None


def set_due(todo: Todo, due: DueSpec, workspace: Workspace) -> None:
    todo.due_shift = 0
    if due.has_time:
        todo.due_on, todo.due_at = None, resolve_moment(due, workspace.now, workspace.zone)
        todo.floating_for = _floating_for([due], workspace)
    else:
        _set_due_day(todo, resolve_day(due.day, workspace.today), workspace.zone)


def _set_due_day(todo: Todo, day: date, zone: ZoneInfo) -> None:
    if not todo.due_at:
        todo.due_on = day
    elif day != todo.due_day(zone):
        todo.due_at = instant(day, todo.due_at.astimezone(zone).time(), zone)


def set_reminders(
    todo: Todo, moments: tuple[DueSpec, ...], workspace: Workspace, kept: Iterable[datetime] = ()
) -> None:
    given = (resolve_moment(moment, workspace.now, workspace.zone) for moment in moments)
    todo.remind_at = tuple(sorted({*kept, *given}))
    todo.remind_at_floating_for = _floating_for(moments, workspace)
    if len(todo.remind_at) > (most := limits.REMINDERS):
        raise Refused.of("too_many_reminders", most=most)


def snooze(todo: Todo, until: DueSpec, workspace: Workspace) -> None:
    set_reminders(todo, (until,), workspace, kept=[moment for moment in todo.remind_at if moment > workspace.now])


def drop_time(todo: Todo, zone: ZoneInfo) -> None:
    todo.due_on, todo.due_at, todo.floating_for = todo.due_day(zone), None, None
    if todo.series:
        todo.series = replace(todo.series, at=None, zone=None)


def shift(todo: Todo, days: int, zone: ZoneInfo) -> None:
    """Move this occurrence only."""
    if day := todo.due_day(zone):
        _set_due_day(todo, add_days(day, days), zone)
        todo.due_shift += days
    if todo.start:
        todo.start = add_days(todo.start, days)
        todo.start_shift += days


def move_with_series(todo: Todo, days: int, zone: ZoneInfo) -> None:
    """Move every date by `days`, counted from where it stood before any `shift`."""
    if day := todo.due_day(zone):
        _set_due_day(todo, add_days(day, days - todo.due_shift), zone)
    if todo.start:
        todo.start = add_days(todo.start, days - todo.start_shift)
    if todo.deadline:
        todo.deadline = add_days(todo.deadline, days)
    todo.due_shift = todo.start_shift = 0


def begin_series(todo: Todo, due: DueSpec | None, workspace: Workspace) -> None:
    # The time as typed, so that a series entered at a time that the clocks skip keeps that time.
    typed_time = due.at if due else None
    zone_is_open = workspace.profile.timezone is None and (todo.due_at is None or todo.floating_for is not None)
    start_series(todo, workspace.today, None if zone_is_open else workspace.zone, typed_time)
    todo.due_shift = todo.start_shift = 0
    if zone_is_open and todo.due_at:
        todo.floating_for = workspace.profile.user_id


def move_series(todo: Todo, due: DueSpec | None, workspace: Workspace) -> None:
    """Make the whole series follow this occurrence to where it now stands. It keeps its place in a COUNT."""
    old, day = todo.series, todo.due_day(workspace.zone)
    assert todo.repeat and old and day
    at = todo.due_at.astimezone(workspace.zone).time() if todo.due_at else None
    todo.repeat = moved_rule(todo.repeat, old.scheduled, day, at)
    begin_series(todo, due, workspace)
    assert todo.series
    # A series of the 31st that stands on February 28 stays one of the 31st when only its time moves.
    first = old.first if day == old.scheduled else day
    todo.series = replace(todo.series, first=first, number=old.number, ahead=old.ahead)


def pin_to_zone(todo: Todo, workspace: Workspace) -> None:
    """Pin the times that the user entered before they had a zone, keeping their clock reading."""
    user_id, zone = workspace.profile.user_id, workspace.zone
    if workspace.zone_name is None:
        return
    if todo.floating_for == user_id:
        todo.due_at = todo.due_at and same_clock_in(todo.due_at, UTC_ZONE, zone)
        if todo.series and todo.series.at is not None and todo.series.zone is None:
            todo.series = replace(todo.series, zone=zone.key)
        todo.floating_for = None
    if todo.remind_at_floating_for == user_id:
        todo.remind_at = tuple(same_clock_in(moment, UTC_ZONE, zone) for moment in todo.remind_at)
        todo.remind_at_floating_for = None


def follow_zone(todo: Todo, old_zone: str, new_zone: ZoneInfo) -> bool:
    """A timed series of the old zone keeps its clock time in the new one. Returns whether it was one."""
    if todo.completed_at or not todo.series or todo.series.zone != old_zone:
        return False
    todo.due_at = todo.due_at and same_clock_in(todo.due_at, ZoneInfo(old_zone), new_zone)
    todo.series = replace(todo.series, zone=new_zone.key)
    return True
