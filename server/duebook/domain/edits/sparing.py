"""Which of a filter's matches it leaves alone, because of the other changes of the same call."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from duebook.domain.dates import DaySpec, resolve_day
from duebook.domain.edits.draft import Draft
from duebook.domain.names import bare, has_whole_words
from duebook.domain.overdue import is_on_hold, is_overdue, open_blockers, waits_until
from duebook.domain.requests import Edit, Filter
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace

_CLOSING = ("completed", "cancelled", "trashed")


def without_spared(draft: Draft, matches: list[Todo], edit: Edit, named: Mapping[str, Sequence[Edit]]) -> list[Todo]:
    """`named` holds the call's other changes, by the id of the todo that each names."""
    spared = {todo.id for todo in matches if edit.where and _has_left(draft, todo, edit.where)}
    # Naming a todo and changing nothing on it can only mean "except this one".
    spared.update(
        todo_id for todo_id, own in named.items() if all(each == Edit(id=each.id, find=each.find) for each in own)
    )
    if edit.status in _CLOSING:
        # Closing a parent closes its subtasks, and a todo that is kept needs its own.
        for todo in (draft.todos[each] for each in named if each in draft.todos):
            spared.add(todo.id)
            if not any(each.status in _CLOSING for each in named[todo.id]):
                spared.update(each.id for each in (*draft.ancestors(todo), *draft.descendants(todo)))
    if left := [todo for todo in matches if todo.id in spared]:
        draft.warn("left_to_other_changes", todos=left)
    kept = [todo for todo in matches if todo.id not in spared]
    if edit.shift_days and (both := [todo for todo in kept if any(each.shift_days for each in named.get(todo.id, ()))]):
        draft.warn("shifts_not_added", todos=both)
    return kept


def _has_left(draft: Draft, todo: Todo, where: Filter) -> bool:
    """The database found that it matched as stored, so it has left if any condition now comes out otherwise."""
    stored = draft.stored_todos[todo.id]
    return todo != stored and [*_outcomes(draft.workspace, stored, draft.stored_todos, where)] != [
        *_outcomes(draft.workspace, todo, draft.todos, where)
    ]


def _outcomes(workspace: Workspace, todo: Todo, known: Mapping[str, Todo], where: Filter) -> Iterator[object]:
    """For each condition that is set: whether it holds, or the value that it asks for."""
    today, home, me = workspace.today, workspace.lists[todo.list_id], workspace.profile.user_id
    due, tags = todo.due_day(workspace.zone), {bare(tag) for tag in todo.tags}

    def within(day: date | None, first: DaySpec | None, last: DaySpec | None) -> bool:
        if day is None:
            return first is None and last is None
        return (first is None or resolve_day(first, today) <= day) and (last is None or day <= resolve_day(last, today))

    if where.status or not where.ids:
        yield bool(todo.trashed_at), where.status in ("all", "trashed") or todo.is_open
    yield where.by_completion and (todo.completed_at, todo.cancelled)
    yield where.query and has_whole_words(" ".join((todo.title, todo.notes or "", *todo.tags)), where.query)
    yield where.list and todo.list_id
    yield where.folder and home.folder
    yield where.section and todo.section
    yield where.parent and todo.parent_id
    yield where.priority and todo.priority
    yield [bare(tag) in tags for tag in (*where.tags, *where.without_tags)]
    yield within(due, where.due_from, where.due_to), within(todo.deadline, None, where.deadline_to)
    yield where.undated and due
    yield where.no_deadline and todo.deadline
    yield where.overdue and is_overdue(todo, known, home, workspace.now, workspace.zone)
    yield where.someday and waits_until(todo, known, home) == date.max
    yield where.ready and is_on_hold(todo, known, home, today)
    yield (where.ready or where.blocked) and bool(open_blockers(todo, known))
    yield where.max_minutes and 0 < (todo.minutes or 0) <= where.max_minutes
    yield (where.assignee or where.unassigned) and todo.assignee_id
    yield where.mine and todo.assignee_id in (None, me)
