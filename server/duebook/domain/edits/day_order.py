"""A person's own order of Today."""

from collections.abc import Sequence
from datetime import date

from duebook.domain import limits
from duebook.domain.dates import DueSpec
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.editing import apply_edit
from duebook.domain.errors import Refused
from duebook.domain.overdue import is_in_today
from duebook.domain.personal import DAY_ORDER, DayOrder
from duebook.domain.requests import Edit
from duebook.domain.todo import Todo


def put_first(draft: Draft, todos: Sequence[Todo]) -> None:
    """Those that were ordered before follow them."""
    draft.need_personal()
    workspace, earlier = draft.workspace, _still_ordered(draft)
    for todo in draft.parents_first(todos):
        if not todo.is_open:
            raise Refused.of("plan_closed", todo=todo)
        if not _is_in_today(draft, todo):
            apply_edit(draft, todo, Edit(due=DueSpec(0)))
            draft.warn("now_due_today", todo=todo)
        if not _is_in_today(draft, todo):
            raise Refused.of("plan_hidden", todo=todo)
    ids = tuple(dict.fromkeys(todo.id for todo in (*todos, *earlier)))[: limits.PLANNED_TODOS]
    workspace.personal[DAY_ORDER] = DayOrder(workspace.today, ids)
    for todo_id in ids:
        draft.feature(draft.todos[todo_id])


def reorder(draft: Draft, todo_ids: Sequence[str]) -> None:
    """The app may send an order long after it was made, so what has left Today since is passed over."""
    todos = [todo for todo_id in todo_ids if (todo := draft.todos.get(todo_id)) and _is_in_today(draft, todo)]
    if todos:
        put_first(draft, todos)


def _is_in_today(draft: Draft, todo: Todo, day: date | None = None) -> bool:
    workspace = draft.workspace
    return is_in_today(todo, draft.todos, workspace.lists[todo.list_id], day or workspace.today, workspace.zone)


def _still_ordered(draft: Draft) -> list[Todo]:
    """schema/reading/day_order.sql has the same rule."""
    if not (order := draft.workspace.day_order):
        return []
    todos = (draft.todos[todo_id] for todo_id in order.todo_ids if todo_id in draft.todos)
    return [todo for todo in todos if _is_in_today(draft, todo) and _is_in_today(draft, todo, order.day)]
