"""Parents and blockers after an undo, which may no longer fit what has happened since."""

from itertools import count

from duebook.domain.edits import blocking, lifecycle, placing
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.todo import Todo

_MOST_ROUNDS = 3


def drop_links_out_of_reach(draft: Draft, todo: Todo) -> None:
    """A blocker that the caller cannot see may by now be in somebody else's list."""
    _, standing = _stored_relations(draft, todo)
    todo.blocked_by = tuple(each for each in todo.blocked_by if each in draft.todos or each in standing)


def mend_families(draft: Draft, reverted: dict[str, Todo]) -> None:
    """Subtasks that came later follow their parent, and what would now make a cycle stays as it is."""
    for round_number in count():
        rearranged = [
            todo for todo in reverted.values() if _stored_relations(draft, todo) != (todo.parent_id, todo.blocked_by)
        ]
        if not (misfits := _misfits(draft, rearranged)):
            break
        # Leaving some as they are can close other cycles. What is stored has none, so that ends a long chain of those.
        for misfit in misfits if round_number < _MOST_ROUNDS else rearranged:
            parent_id, misfit.blocked_by = _stored_relations(draft, misfit)
            draft.set_parent(misfit, parent_id)
            draft.warn("stays_to_avoid_cycle", todo=misfit)
    for todo in reverted.values():
        stored = draft.stored_todos.get(todo.id)
        if not stored or todo.id not in draft.todos:
            continue
        for subtask in draft.subtasks(todo):
            if subtask.id not in reverted and not subtask.trashed_at:
                placing.move(draft, subtask, todo.list_id)
                if todo.trashed_at and not stored.trashed_at:
                    lifecycle.trash(draft, subtask)
                elif todo.completed_at and not stored.completed_at:
                    lifecycle.close(draft, subtask, todo.completed_at, cancelled=todo.cancelled)


def _stored_relations(draft: Draft, todo: Todo) -> tuple[str | None, tuple[str, ...]]:
    stored = draft.stored_todos.get(todo.id)
    return (stored.parent_id, stored.blocked_by) if stored else (None, ())


def _misfits(draft: Draft, rearranged: list[Todo]) -> list[Todo]:
    """Those of them that would nest too deep, or else those that would lie in a cycle."""

    def nests_too_deep(todo: Todo) -> bool:
        try:
            draft.check_nesting(todo)
        except Refused:
            return True
        return False

    if too_deep := list(filter(nests_too_deep, rearranged)):
        return too_deep
    involved = {each.id for todo in blocking.in_cycles(draft, rearranged) for each in (todo, *draft.ancestors(todo))}
    return [todo for todo in rearranged if todo.id in involved]
