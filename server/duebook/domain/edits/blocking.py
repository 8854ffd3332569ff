"""Todos that wait for others: links stay within a list, and never close into a circle."""

from collections.abc import Iterable
from contextlib import suppress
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


def _needs(draft: Draft, changed: list[Todo]) -> dict[str, list[str]]:
    """What must be closed before each todo can be, in the lists where these changes could have made a cycle."""
    suspects = [todo for todo in changed if _may_close_a_cycle(draft, todo)]
    lists = {todo.list_id for todo in suspects}
    draft.need("links", *{todo.list_id for todo in suspects if not _is_next_occurrence(todo)})
    # A parent needs its subtasks, and a subtask waits for whatever its parents wait for.
    return {
        todo.id: [
            *(todo_id for each in (todo, *draft.ancestors(todo)) for todo_id in each.blocked_by),
            *(subtask.id for subtask in draft.subtasks(todo)),
        ]
        for todo in (draft.todos.values() if lists else ())
        if todo.list_id in lists
    }


def in_cycles(draft: Draft, changed: list[Todo]) -> list[Todo]:
    """All that lie in a cycle or between two, in linear time: those that can be ordered neither way."""
    needs, forwards, backwards = _needs(draft, changed), TopologicalSorter[str](), TopologicalSorter[str]()
    for todo_id, needed in needs.items():
        forwards.add(todo_id, *needed)
        backwards.add(todo_id)
        for each in needed:
            backwards.add(each, todo_id)
    for graph in (forwards, backwards):
        with suppress(CycleError):
            graph.prepare()
        while ready := graph.get_ready():
            graph.done(*ready)
            for todo_id in ready:
                needs.pop(todo_id, None)
    return [draft.todos[todo_id] for todo_id in needs]


def _may_close_a_cycle(draft: Draft, todo: Todo) -> bool:
    if stored := draft.stored_todos.get(todo.id):
        return not set(todo.blocked_by) <= set(stored.blocked_by) or todo.parent_id not in (None, stored.parent_id)
    # One that undo brings back may still be waited for.
    return bool(todo.blocked_by) or todo.position is not None


def _is_next_occurrence(todo: Todo) -> bool:
    """No stored todo waits for it yet. Loading the list's links for it would load every earlier occurrence too."""
    return todo.position is None and todo.added_by is None


def refuse_cycles(draft: Draft, changed: list[Todo]) -> None:
    try:
        if needs := _needs(draft, changed):
            TopologicalSorter(needs).prepare()
    except CycleError as error:
        raise Refused.of("cycle", todos=[draft.todos[todo_id] for todo_id in reversed(error.args[1])]) from None
