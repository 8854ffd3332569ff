"""Reverting a recorded change in a draft."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from msgspec import Struct, convert, to_builtins

from duebook.domain.edits import lifecycle
from duebook.domain.edits.draft import Draft, named
from duebook.domain.edits.scheduling import pin_to_zone
from duebook.domain.errors import Refused
from duebook.domain.history.difference import SETTINGS, StoredPart, Values, field_of, list_id_of, require_writer
from duebook.domain.text import quoted
from duebook.domain.todo import Todo

StructT = TypeVar("StructT", bound=Struct)

_OUT_OF_REACH = "That change touched todos that you can no longer edit, so it cannot be undone."


def revert(
    draft: Draft, parts: Sequence[StoredPart], altered: Collection[tuple[str, str]], lists_in_use: Collection[str]
) -> None:
    """`altered` holds the keys and columns that later changes, which still stand, have set."""
    if len(parts) < parts[0].parts:
        raise Refused(_OUT_OF_REACH)
    for part in parts:
        require_writer(draft.workspace.lists[part.list_id])
    before = {key: values for part in parts for key, values in part.before.items()}
    after = {key: values for part in parts for key, values in part.after.items()}
    later: dict[str, set[str]] = {}
    for key, column in altered:
        later.setdefault(key, set()).add(field_of(column))

    keys = list({**before, **after})
    todo_ids = [key for key in keys if key != SETTINGS and not list_id_of(key)]
    if SETTINGS in before:
        _check_unaltered("your settings", draft.workspace.profile, after[SETTINGS], later.get(SETTINGS, ()))
        _assign(draft.workspace.profile, before[SETTINGS])
    for todo_id in todo_ids:
        if todo_id not in after:
            _bring_back(draft, before[todo_id])
        elif todo_id not in draft.todos:
            raise Refused(_OUT_OF_REACH)
        elif todo_id in before:
            _revert_edit(draft, draft.todos[todo_id], before[todo_id], after[todo_id], later.get(todo_id, ()))
        elif parts[0].action in ("add", "import"):
            draft.todos[todo_id].trashed_at = draft.todos[todo_id].trashed_at or draft.workspace.now
        else:
            _withdraw(draft, draft.todos[todo_id], after, later)
    in_use = {*lists_in_use, *(todo.list_id for todo in draft.todos.values() if not todo.trashed_at)}
    for key in keys:
        if list_id := list_id_of(key):
            _revert_list(draft, list_id, before.get(key), after[key], later.get(key, ()), list_id in in_use)
    _mend_families(draft, {todo_id: draft.todos[todo_id] for todo_id in todo_ids if todo_id in draft.todos})


def _conflict(subject: str, what: str) -> Refused:
    return Refused(f"Cannot undo: a later change altered {what} of {subject}. Undo that first, or edit it directly.")


def _with_values(current: StructT, values: Values) -> StructT:
    return convert({**to_builtins(current), **values}, type(current))


def _assign(current: Struct, values: Values) -> None:
    typed = _with_values(current, values)
    for column in values:
        setattr(current, column, getattr(typed, column))


def _check_unaltered(subject: str, current: Struct, after: Values, later_fields: Collection[str]) -> None:
    # Values are compared too, as a later change may lie in a list that the caller cannot see.
    expected = _with_values(current, after)
    for column in after:
        if field_of(column) in later_fields or getattr(current, column) != getattr(expected, column):
            raise _conflict(subject, f"`{field_of(column)}`")


def _revert_edit(draft: Draft, todo: Todo, before: Values, after: Values, later_fields: Collection[str]) -> None:
    if not todo.floating_for and _with_values(todo, after) != todo:
        # The first zone may have pinned this time or series since, which is no change of the user's.
        pinned = _with_values(todo, {"floating_for": draft.workspace.profile.user_id, **after})
        pin_to_zone(pinned, draft.workspace)
        after = {column: to_builtins(getattr(pinned, column)) for column in after}
    _check_unaltered(named(todo), todo, after, later_fields)
    if "parent_id" in before:
        draft.set_parent(todo, before["parent_id"])
    _assign(todo, before)
    pin_to_zone(todo, draft.workspace)


def _bring_back(draft: Draft, values: Values) -> None:
    todo = convert(values, Todo)
    if todo.id not in draft.todos:
        pin_to_zone(draft.add(todo), draft.workspace)


def _withdraw(draft: Draft, todo: Todo, after: Collection[str], later: Collection[str]) -> None:
    """Remove an occurrence that the change made."""
    if todo.id in later:
        raise _conflict(named(todo), "a field")
    for subtask in draft.subtasks(todo):
        if subtask.id not in after:
            if not subtask.trashed_at:
                raise _conflict(named(todo), "the subtasks")
            draft.set_parent(subtask, None)
    draft.remove(todo)
    if todo.parent_id not in after:
        draft.remark(f"The next occurrence, {named(todo)}, is removed.")


def _revert_list(
    draft: Draft, list_id: str, before: Values | None, after: Values, later_fields: Collection[str], in_use: bool
) -> None:
    workspace = draft.workspace
    todo_list = workspace.lists[list_id]
    subject = f"the list {quoted(todo_list.name)}"
    made_it_appear = before is None or before.get("deleted_at")
    if made_it_appear and (in_use or (before is None and len(todo_list.members) > 1)):
        draft.remark(f"The list {quoted(todo_list.name)} stays, as it is in use.")
        return
    if before is None:
        todo_list.deleted_at = todo_list.deleted_at or workspace.now
    else:
        _check_unaltered(subject, todo_list, after, later_fields)
        restored = _with_values(todo_list, before)
        if not restored.deleted_at and workspace.find_list(restored.name) not in (None, todo_list):
            raise Refused(f"Cannot undo: another list is now called {quoted(restored.name)}. Rename that one first.")
        _assign(todo_list, before)
    workspace.lists_changed()


def _mend_families(draft: Draft, reverted: dict[str, Todo]) -> None:
    """Subtasks that came later follow their parent. What cannot be put back as it was is refused."""
    for todo in reverted.values():
        stored = draft.stored_todos.get(todo.id)
        if not stored or stored.parent_id != todo.parent_id:
            if todo.parent_id and not draft.parent(todo):
                raise _conflict(named(todo), "the parent")
            draft.check_nesting(todo)
    for todo in reverted.values():
        stored = draft.stored_todos.get(todo.id)
        parent = draft.parent(todo)
        if parent and parent.list_id != todo.list_id:
            raise _conflict(named(todo), "the parent's list")
        if draft.workspace.lists[todo.list_id].deleted_at and not todo.trashed_at:
            list_name = quoted(draft.workspace.lists[todo.list_id].name)
            raise Refused(f"Cannot undo: {named(todo)} belongs in {list_name}, which was deleted. Undo that first.")
        lifecycle.drop_outside_assignee(draft, todo)
        for subtask in draft.subtasks(todo):
            if subtask.id not in reverted:
                lifecycle.move(draft, subtask, todo.list_id)
                if todo.trashed_at and stored and not stored.trashed_at:
                    lifecycle.trash(draft, subtask)
    lifecycle.detach_strays(draft)
