"""Setting and moving a todo's dates."""

from datetime import date
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain.dates import UTC_ZONE, DueSpec, add_days, instant, resolve_day
from duebook.domain.repeats.series import start_series
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace


def set_due(todo: Todo, due: DueSpec, workspace: Workspace) -> None:
    day = resolve_day(due.day, workspace.today)
    todo.due_shift = 0
    if due.at is not None:
        todo.due_on, todo.due_at = None, instant(day, due.at, workspace.zone)
        floats = workspace.profile.timezone is None and due.at.tzinfo is None
        todo.floating_for = workspace.profile.user_id if floats else None
    else:
        _set_due_day(todo, day, workspace.zone)


def _set_due_day(todo: Todo, day: date, zone: ZoneInfo) -> None:
    if not todo.due_at:
        todo.due_on = day
    elif day != todo.due_day(zone):
        todo.due_at = instant(day, todo.due_at.astimezone(zone).time(), zone)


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


def pin_to_zone(todo: Todo, workspace: Workspace) -> None:
    """Pin a time that the user entered before they had a zone, keeping its clock reading."""
    if todo.floating_for != workspace.profile.user_id or workspace.profile.timezone is None:
        return
    if todo.due_at:
        reading = todo.due_at.astimezone(UTC_ZONE)
        todo.due_at = instant(reading.date(), reading.time(), workspace.zone)
    if todo.series and todo.series.at is not None and todo.series.zone is None:
        todo.series = replace(todo.series, zone=workspace.profile.timezone)
    todo.floating_for = None
