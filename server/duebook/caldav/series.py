"""How clients complete an occurrence of a repeat, and leave one out."""

from collections.abc import Collection
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from duebook.caldav.rendering import day_of, shown_due
from duebook.caldav.values import Stamp, Values, mark
from duebook.domain import limits
from duebook.domain.dates import FIRST_DAY, end_of_day, instant
from duebook.domain.edits import lifecycle
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.occurrences import successor_of
from duebook.domain.edits.scheduling import clocks_of, in_former_zones
from duebook.domain.errors import BadRepeat, Refused
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.repeats.schedule import Occurrence, Schedule
from duebook.domain.repeats.series import covers, next_occurrence, start_series
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace
from duebook.formats.pipeline.export_context import remaining_rule

_DAY = timedelta(1)
_MOST_TICKS = 100  # that one move of a due can stand for


def due_moment(todo: Todo, workspace: Workspace) -> datetime:
    return todo.due_at or end_of_day(todo.due_on or FIRST_DAY, workspace.zone)


def is_due(todo: Todo, due: date | None, workspace: Workspace) -> bool:
    """Also by a zone that its series has left, which the client may not have heard of."""
    return any(_shows(each, due, workspace) for each in (todo, *in_former_zones(todo)))


def _shows(todo: Todo, due: date | None, workspace: Workspace) -> bool:
    return mark("due", shown_due(todo, workspace)) == mark("due", due)


def _at(todo: Todo, occurrence: Occurrence) -> Todo:
    return replace(todo, due_on=occurrence.due_on, due_at=occurrence.due_at, series=occurrence.series)


def _as_known(todo: Todo, base: Stamp, workspace: Workspace) -> list[Todo]:
    """The series that a client may count by. It may know an earlier zone, and only the rule and this date."""
    todo = next((each for each in in_former_zones(todo) if base.has("due", shown_due(each, workspace))), todo)
    as_shown = replace(todo, repeat_from_completion=False, if_missed=None, excused=())
    try:
        start_series(as_shown, workspace.today, clocks_of(todo, workspace.zone))
    except BadRepeat:
        return [todo]
    return [todo, as_shown]


def moved_on(todo: Todo, due: date, base: Stamp, workspace: Workspace) -> datetime | None:
    """If `due` is the series' next date, the moment through which the client has settled it."""
    now = workspace.now
    for is_late in (False, True):
        for each in _as_known(todo, base, workspace):
            through = now if is_late else min(now, due_moment(each, workspace))
            following = next_occurrence(each, now, workspace.zone, through)
            if following and _shows(_at(each, following), due, workspace):
                return now if is_late else min(now, due_moment(todo, workspace))
    return None


def count_ticks(todo: Todo, sent: Values, base: Stamp, workspace: Workspace) -> int:
    """For a client that moves the due one date on with each tick: how many led here, or 0 for a reschedule."""
    if todo.repeat_from_completion or not sent.due:
        return 0
    for each in _as_known(todo, base, workspace):
        for ticks in range(1, _MOST_TICKS + 1):
            following = next_occurrence(each, workspace.now, workspace.zone, due_moment(each, workspace))
            if not following:
                break
            last, each = each, _at(each, following)
            if _shows(each, sent.due, workspace):
                return ticks if _were_ticks(todo, last, each, ticks, sent, workspace) else 0
            if following.series.scheduled > day_of(sent.due) + _DAY:
                break
    return 0


def _were_ticks(todo: Todo, last: Todo, reached: Todo, ticks: int, sent: Values, workspace: Workspace) -> bool:
    """Only a COUNT tells for sure. Otherwise, what people commonly do by hand is taken for a reschedule."""
    zone, today = workspace.zone, workspace.today
    if (had := _count_of(remaining_rule(todo))) and (left := _count_of(sent.repeat)):
        return had - left == ticks
    is_put_off = (last.due_day(zone) or today) > today
    is_brought_to_today = reached.due_day(zone) == today and not Schedule(todo, zone, today).keeps_missed
    return not (is_put_off or is_brought_to_today)


def _count_of(rule: str | None) -> int | None:
    return parse_rule(rule).times if rule else None


def complete_each(draft: Draft, todo: Todo, ticks: int) -> None:
    """This occurrence and those that follow, passing over none."""
    for _ in range(ticks):
        complete(draft, todo, None, due_moment(todo, draft.workspace))
        todo = latest(draft, todo)


def was_moved_from(todo: Todo, due: date | None, workspace: Workspace) -> bool:
    """Whether the occurrence was scheduled for `due`, and its series goes on after that."""
    scheduled = _as_scheduled(todo, workspace)
    following = next_occurrence(scheduled, workspace.now, workspace.zone, due_moment(scheduled, workspace))
    return bool(following) and is_due(scheduled, due, workspace)


def _as_scheduled(todo: Todo, workspace: Workspace) -> Todo:
    """The occurrence where it stood before it was moved."""
    if not (series := todo.series):
        return todo
    due_at = None if series.at is None else instant(series.scheduled, series.at, clocks_of(todo, workspace.zone))
    return replace(todo, due_on=None if due_at else series.scheduled, due_at=due_at)


def complete_as_scheduled(draft: Draft, todo: Todo, done_at: datetime | None) -> None:
    """For a tick that comes to light after its due was moved. The move belongs to a later occurrence."""
    workspace, moved = draft.workspace, replace(todo)
    scheduled = _as_scheduled(todo, workspace)
    todo.due_on, todo.due_at = scheduled.due_on, scheduled.due_at
    complete(draft, todo, done_at, due_moment(todo, workspace))
    following = latest(draft, todo)
    if following.is_open and due_moment(following, workspace) < due_moment(moved, workspace):
        following.due_on, following.due_at = moved.due_on, moved.due_at


def complete(draft: Draft, todo: Todo, done_at: datetime | None, through: datetime | None = None) -> None:
    """At the client's own time, as it may have been offline since."""
    workspace = draft.workspace
    if todo.completed_at and not todo.cancelled:
        return
    done_at = min(done_at or workspace.now, workspace.now)
    was_open = [each for each in (todo, *draft.descendants(todo)) if each.is_open]
    lifecycle.complete(draft, todo, done_at.astimezone(workspace.zone).date(), through or workspace.now)
    for each in was_open:
        each.completed_at = each.completed_at and done_at


def latest(draft: Draft, todo: Todo) -> Todo:
    """The occurrence that has the series' resource once this change is saved."""
    while todo.next_id in draft.new_occurrences and (following := successor_of(draft, todo)):
        todo = following
    return todo


def skip(draft: Draft, todo: Todo, days: Collection[date]) -> None:
    first = todo.series.scheduled if todo.series else FIRST_DAY
    if added := {(day, day) for day in days if day >= first and not covers(todo.skip_dates, day)}:
        ranges = sorted({*todo.skip_dates, *added})
        if len(ranges) > limits.SKIP_DATES and ranges[-limits.SKIP_DATES - 1][1] >= first:
            raise Refused(f"A repeat may skip at most {limits.SKIP_DATES} dates.")
        todo.skip_dates = tuple(ranges[-limits.SKIP_DATES :])
        lifecycle.leave_skipped_date(draft, todo)


def unskip(todo: Todo, days: Collection[date]) -> None:
    for day in days:
        parts = (((first, min(last, day - _DAY)), (max(first, day + _DAY), last)) for first, last in todo.skip_dates)
        todo.skip_dates = tuple(sorted({each for pair in parts for each in pair if each[0] <= each[1]}))
