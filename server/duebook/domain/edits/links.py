"""Todos that wait for others: links stay within a list, and never close into a circle."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.todo import Todo


def set_blockers(draft: Draft, todo: Todo, blocker_ids: Iterable[str]) -> None:
    blockers = [draft.require(todo_id) for todo_id in dict.fromkeys(blocker_ids)]
    for blocker in blockers:
        if blocker.list_id != todo.list_id:
            raise Refused.of("blocker_in_other_list", blocker=blocker, list=draft.workspace.lists[blocker.list_id])
        if not blocker.is_open:
            draft.warn("blocker_is_closed", todo=blocker)
    if set(todo.blocked_by) != {blocker.id for blocker in blockers}:
        todo.blocked_by = tuple(blocker.id for blocker in blockers)


def drop_broken_links(draft: Draft, changed: list[Todo]) -> None:
    moved = [
        stored for todo in changed if (stored := draft.stored_todos.get(todo.id)) and stored.list_id != todo.list_id
    ]
    draft.need("links", *{stored.list_id for stored in moved})
    for todo in draft.todos.values() if moved else changed:
        blockers = (draft.todos.get(todo_id) for todo_id in todo.blocked_by)
        for apart in [blocker for blocker in blockers if blocker and blocker.list_id != todo.list_id]:
            todo.blocked_by = tuple(todo_id for todo_id in todo.blocked_by if todo_id != apart.id)
            if todo.is_open and apart.is_open:
                draft.warn("blocker_dropped", todo=todo, blocker=apart)


def find_cycle(draft: Draft, changed: list[Todo]) -> list[Todo]:
    """Todos that could never become ready, each needing the next closed. Empty if there are none."""
    lists = {todo.list_id for todo in changed if _may_close_a_cycle(draft, todo)}
    if not lists:
        return []
    draft.need("links", *lists)
    graph: TopologicalSorter[str] = TopologicalSorter()
    for todo in draft.todos.values():
        if todo.list_id in lists:
            # A parent needs its subtasks, and a subtask waits for whatever its parents wait for.
            waited_for = (todo_id for each in (todo, *draft.ancestors(todo)) for todo_id in each.blocked_by)
            graph.add(todo.id, *waited_for, *(subtask.id for subtask in draft.subtasks(todo)))
    try:
        graph.prepare()
    except CycleError as error:
        return [draft.todos[todo_id] for todo_id in reversed(error.args[1])]
    return []


def _may_close_a_cycle(draft: Draft, todo: Todo) -> bool:
    if stored := draft.stored_todos.get(todo.id):
        return not set(todo.blocked_by) <= set(stored.blocked_by) or todo.parent_id not in (None, stored.parent_id)
    # One that undo brings back may still be waited for.
    return bool(todo.blocked_by) or todo.position is not None


def refuse_cycles(draft: Draft, changed: list[Todo]) -> None:
    if cycle := find_cycle(draft, changed):
        raise Refused.of("cycle", todos=cycle)
