"""How clients complete an occurrence of a repeat, and leave one out."""

from collections.abc import Collection
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from duebook.caldav.rendering import shown_time
from duebook.caldav.values import mark
from duebook.domain import limits
from duebook.domain.dates import FIRST_DAY, end_of_day
from duebook.domain.edits import lifecycle
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.occurrences import successor_of
from duebook.domain.edits.scheduling import clocks_of
from duebook.domain.errors import BadRepeat, Refused
from duebook.domain.repeats.series import covers, next_occurrence, start_series
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace

_DAY = timedelta(1)


def due_moment(todo: Todo, workspace: Workspace) -> datetime:
    return todo.due_at or end_of_day(todo.due_on or FIRST_DAY, workspace.zone)


def moved_on(todo: Todo, due: date, workspace: Workspace) -> datetime | None:
    """If `due` is the series' next date, the moment through which the client has settled it."""
    if not (todo.is_open and todo.repeat):
        return None
    zone, now = workspace.zone, workspace.now
    # A client knows only the rule and this occurrence's date.
    as_shown = replace(todo, repeat_from_completion=False, if_missed=None, excused=())
    try:
        start_series(as_shown, workspace.today, clocks_of(todo, zone))
    except BadRepeat:
        as_shown = todo
    for through in (min(now, due_moment(todo, workspace)), now):
        for each in (todo, as_shown):
            if following := next_occurrence(each, now, zone, through):
                date_shown = shown_time(following.due_at, todo, workspace) if following.due_at else following.due_on
                if mark("due", date_shown) == mark("due", due):
                    return through
    return None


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
