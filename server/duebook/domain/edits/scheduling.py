"""Setting and moving a todo's dates."""

from collections.abc import Iterable, Iterator
from datetime import date, time
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.dates import (
    FIRST_DAY,
    UTC_ZONE,
    DaySpec,
    DueSpec,
    add_days,
    instant,
    resolve_day,
    resolve_moment,
    same_clock_in,
)
from duebook.domain.errors import BadDate
from duebook.domain.repeats.moving import moved_rule
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.repeats.series import next_occurrence, require_before_end, start_series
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


def set_reminders(todo: Todo, moments: tuple[DueSpec, ...], workspace: Workspace) -> None:
    instants = {moment: resolve_moment(moment, workspace.now, workspace.zone) for moment in moments}
    todo.remind_at = tuple(sorted(set(instants.values())))
    todo.remind_at_floating_for = _floating_for(moments, workspace)
    exact = {instants[moment] for moment in moments if not moment.is_clock_reading}
    todo.remind_at_exact = tuple(sorted(exact)) if todo.remind_at_floating_for else ()


def set_skip_dates(todo: Todo, ranges: Iterable[tuple[DaySpec, DaySpec]], today: date) -> None:
    days = {(resolve_day(first, today), resolve_day(last, today)) for first, last in ranges}
    for first, last in days:
        if last < first:
            raise BadDate.of("range_backwards", first=first, last=last)
    todo.skip_dates = tuple(sorted(days))


def drop_time(todo: Todo, zone: ZoneInfo) -> None:
    todo.due_on, todo.due_at, todo.floating_for = todo.due_day(zone), None, None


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


def pause_end(todo: Todo) -> date | None:
    """A repeat's start after its own date is a pause. An earlier one says when to begin each occurrence."""
    is_pause = todo.start and todo.series and (todo.start - todo.series.scheduled).days > todo.start_shift
    return todo.start if is_pause else None


def keep_pause(todo: Todo, until: date | None, today: date) -> None:
    """A pause ends on its day, wherever the series has moved. Moved along, it would hide every occurrence."""
    if until and todo.start and todo.series:
        todo.start = until if until > today else None
        # If the series has reached `until`, a negative shift keeps `pause_end` reading the start as a pause.
        todo.start_shift = min(0, (until - todo.series.scheduled).days - 1) if todo.start else 0


def begin_series(todo: Todo, due: DueSpec | None, workspace: Workspace) -> None:
    # The time as typed, so that a series entered at a time that the clocks skip keeps that time.
    typed_time = due.at if due else None
    zone_is_open = workspace.profile.timezone is None and (todo.due_at is None or todo.floating_for is not None)
    start_series(todo, workspace.today, None if zone_is_open else workspace.zone, typed_time, workspace.now)
    todo.due_shift = todo.start_shift = 0
    if zone_is_open and todo.due_at:
        todo.floating_for = workspace.profile.user_id


def set_repeat(todo: Todo, rule: str, due: DueSpec | None, workspace: Workspace) -> None:
    """A new rule starts a new series. One that only ends at another point goes on from where the series stands."""
    old, todo.repeat = todo.repeat, rule
    if due or not (old and todo.series) or old == rule or _without_end(old) != _without_end(rule):
        begin_series(todo, due, workspace)
        return
    if parse_rule(old).times != parse_rule(rule).times:  # a new COUNT counts from this occurrence
        todo.series = replace(todo.series, number=1)
    require_before_end(todo, workspace.zone)


def _without_end(rule: str) -> tuple[object, ...]:
    parsed = parse_rule(rule)
    return parsed.pattern, parsed.interval, parsed.hours


def last_done(todo: Todo, workspace: Workspace) -> date | None:
    """The day of the completion that made this occurrence. Older series know only when it was made."""
    if not (series := todo.series):
        return None
    made = todo.added_at.astimezone(workspace.zone).date() if todo.added_at and not todo.added_by else None
    day = series.last_done or (made if series.number > 1 else None)
    return day and max(FIRST_DAY, min(day, workspace.today))


def count_from_completion(todo: Todo, done: date, workspace: Workspace) -> None:
    """Put the occurrence where that completion would have put it."""
    assert todo.series
    series, clocks = todo.series, clocks_of(todo, workspace.zone)
    before = replace(todo, series=replace(series, number=series.number - 1))
    if following := next_occurrence(before, instant(done, time(12), clocks), clocks):
        move_with_series(todo, following.days_moved, clocks)
        todo.due_on, todo.due_at, day = following.due_on, following.due_at, following.series.scheduled
        todo.series = replace(series, first=min(series.first, day), scheduled=day, last_done=done)


def clocks_of(todo: Todo, otherwise: ZoneInfo) -> ZoneInfo:
    return ZoneInfo(todo.series.zone) if todo.series and todo.series.zone else otherwise


def move_series(todo: Todo, due: DueSpec | None, workspace: Workspace) -> None:
    """Make the whole series follow this occurrence to where it now stands. It keeps its place in a COUNT."""
    old, day = todo.series, todo.due_day(workspace.zone)
    assert todo.repeat and old and day
    at = todo.due_at.astimezone(workspace.zone).time() if todo.due_at else None
    todo.repeat = moved_rule(todo.repeat, old.scheduled, day, at, old.at)
    begin_series(todo, due, workspace)
    assert todo.series
    # A series of the 31st that stands on February 28 stays one of the 31st when only its time moves.
    first = old.first if day == old.scheduled else day
    todo.series = replace(todo.series, first=first, number=old.number, ahead=old.ahead, last_done=old.last_done)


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
        pinned = {same_clock_in(each, UTC_ZONE, zone) for each in todo.remind_at if each not in todo.remind_at_exact}
        todo.remind_at = tuple(sorted({*pinned, *todo.remind_at_exact}))
        todo.remind_at_floating_for, todo.remind_at_exact = None, ()


def follow_zone(todo: Todo, subtasks: Iterable[Todo], old_zone: str, new_zone: ZoneInfo) -> bool:
    """A timed series of the old zone keeps its clock time in the new one, as do its subtasks. Says if it was one."""
    if todo.completed_at or not todo.series or todo.series.zone != old_zone:
        return False
    for each in (todo, *subtasks):
        each.due_at = each.due_at and same_clock_in(each.due_at, ZoneInfo(old_zone), new_zone)
    former = [zone for zone in (old_zone, *todo.series.former_zones) if zone != new_zone.key]
    todo.series = replace(todo.series, zone=new_zone.key, former_zones=tuple(former[: limits.FORMER_ZONES]))
    return True


def in_former_zones(todo: Todo, parents: Iterable[Todo] = ()) -> Iterator[Todo]:
    """The todo as it stood before each change of zone that moved it, with its own series or a parent's."""
    series = next((each.series for each in (todo, *parents) if each.series and each.series.zone), None)
    if series and series.zone and todo.due_at:
        for zone in series.former_zones:
            due_at = same_clock_in(todo.due_at, ZoneInfo(series.zone), ZoneInfo(zone))
            yield replace(todo, due_at=due_at, series=todo.series and replace(todo.series, zone=zone))
