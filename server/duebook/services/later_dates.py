"""What a filter by due leaves out: repeats whose later dates fall in its range."""

from datetime import date, datetime, timedelta

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.dates import resolve_day
from duebook.domain.repeats.series import later_occurrences
from duebook.domain.requests import Filter
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace


def has_range(given: Filter) -> bool:
    return given.due_from is not None or given.due_to is not None


def repeats_filter(given: Filter) -> Filter | None:
    """Finds the repeats that may have a later date in the range. None if the filter is not about open todos."""
    if not has_range(given) or given.by_completion or given.status in ("completed", "trashed"):
        return None
    return replace(given, due_from=None, status="open", repeating=True)


def dates_in_range(workspace: Workspace, given: Filter, todo: Todo) -> list[date | datetime]:
    """For a year at most."""
    today = workspace.today
    since = today if given.due_from is None else resolve_day(given.due_from, today)
    through = since + timedelta(limits.AGENDA_DAYS - 1)
    if given.due_to is not None:
        through = min(through, resolve_day(given.due_to, today))
    return later_occurrences(todo, workspace.now, workspace.zone, through, since)
