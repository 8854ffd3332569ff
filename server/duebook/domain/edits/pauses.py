"""While a repeat is on hold, archived or in the trash, its dates are excused: neither owed nor missed."""

from datetime import date, datetime, timedelta
from operator import attrgetter

from duebook.domain import limits
from duebook.domain.dates import FIRST_DAY, LAST_DAY
from duebook.domain.edits.draft import Draft
from duebook.domain.overdue import waits_until
from duebook.domain.todo import DayRange, Todo
from duebook.domain.workspace import Workspace

_DAY = timedelta(1)
_PAUSING = attrgetter("archived", "start", "someday")


def record_pauses(draft: Draft, changed: list[Todo]) -> None:
    lists = draft.workspace.lists
    toggled = [each.id for each in draft.stored_lists.values() if _PAUSING(each) != _PAUSING(lists[each.id])]
    draft.need("repeats", *toggled)
    for todo in (
        draft.todos.values() if toggled else (each for top in changed for each in (top, *draft.descendants(top)))
    ):
        if (todo.series or todo.excused) and lists[todo.list_id].role != "viewer":
            _excuse_until(todo, _paused_until(draft, todo), draft.workspace.today)


def _paused_until(draft: Draft, todo: Todo) -> date:
    if todo.completed_at or not todo.series:
        return date.min
    if todo.trashed_at or draft.workspace.lists[todo.list_id].archived:
        return date.max
    home = draft.workspace.lists[todo.list_id]
    until = waits_until(todo, draft.todos, home)
    # A todo's start up to its own date and its due only says when to begin. A list's start is always a pause.
    first_owed = min(todo.series.scheduled, todo.due_day(draft.workspace.zone) or date.max)
    return until if until > first_owed else home.start or date.min


def excused_before(todo: Todo, day: date) -> list[DayRange]:
    return [(first, min(last, day - _DAY)) for first, last in todo.excused if first < day]


def _excuse_until(todo: Todo, until: date, today: date) -> None:
    """What was excused before today stays so."""
    ranges = excused_before(todo, today)
    if until > today:
        since = ranges.pop()[0] if ranges and ranges[-1][1] == today - _DAY else today
        ranges.append((since, min(until - _DAY, LAST_DAY)))
    todo.excused = tuple(ranges[-limits.SKIP_DATES :])


def excuse_past(todo: Todo, workspace: Workspace, exported_at: datetime | None) -> None:
    """Nothing is known of an imported repeat's past, or of that since its export. Its own date is still due."""
    since = exported_at.astimezone(workspace.zone).date() if exported_at else FIRST_DAY
    ranges = sorted(excused_before(todo, since))
    if todo.series and not todo.completed_at:
        ranges.append((max(since, todo.series.scheduled + _DAY), workspace.today - _DAY))
    todo.excused = tuple((first, last) for first, last in ranges if FIRST_DAY <= first <= last)[-limits.SKIP_DATES :]
