"""What fits in the time that a person has today."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from duebook.domain.overdue import lineage, open_blockers
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace

NEAR_DEADLINE_DAYS = 7
GUESSED_MINUTES = 30  # for a todo with no estimate

_PRIORITY_ORDER = {"high": 0, "medium": 1, "low": 2, None: 3}


class DayPlan(NamedTuple):
    todos: list[Todo]
    minutes: int
    left_out: list[Todo]  # due by today, but there is no time for them


def plan_day(workspace: Workspace, candidates: Iterable[Todo], known: Mapping[str, Todo], minutes: int) -> DayPlan:
    """The most pressing first. One that is too long for what is left is passed over for shorter ones."""
    today, zone = workspace.today, workspace.zone
    near = today + timedelta(NEAR_DEADLINE_DAYS)

    def urgency(todo: Todo) -> tuple[int, int, date, int]:
        day, deadline = todo.due_day(zone) or date.max, todo.deadline or date.max
        tiers = (deadline <= today, day <= today, deadline <= near, True)
        tier = tiers.index(True)
        if tier == 3 and not todo.minutes:
            tier = 4  # not pressing, and its length is only assumed
        return tier, _PRIORITY_ORDER[todo.priority] if tier in (1, 3, 4) else 0, min(day, deadline), todo.position or 0

    def is_guess(todo: Todo) -> bool:
        """It is not due yet, so it gets only the time that estimated todos leave."""
        return urgency(todo)[0] > 1 and not todo.minutes

    planned: dict[str, Todo] = {}
    covered: set[str] = set()  # the parents of what is planned, whose estimates hold the same work
    left, left_out = minutes, []
    for todo in sorted(
        {todo.id: todo for todo in candidates}.values(), key=lambda todo: (is_guess(todo), urgency(todo))
    ):
        line = list(lineage(todo, known))
        if urgency(todo)[0] > 1 and todo.repeat and todo.priority != "high" and not todo.deadline:
            continue  # tomorrow's turn of a routine is not done ahead
        if todo.id in covered or any(each.id in planned for each in line) or not _is_free(workspace, todo, known):
            continue
        if (needed := todo.minutes or GUESSED_MINUTES) <= left:
            planned[todo.id], left = todo, left - needed
            covered.update(each.id for each in line)
        elif urgency(todo)[0] <= 1:
            left_out.append(todo)
    return DayPlan(sorted(planned.values(), key=urgency), minutes - left, left_out)


def _is_free(workspace: Workspace, todo: Todo, known: Mapping[str, Todo]) -> bool:
    """Whether the user can work on it."""
    return (
        todo.assignee_id in (None, workspace.profile.user_id)
        and workspace.lists[todo.list_id].role != "viewer"
        and not todo.claim_at(workspace.now)
        and not open_blockers(todo, known)
    )
