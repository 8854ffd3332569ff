"""What a draft changed, in the form that is kept for undo.

A change has one part for each list. `before` holds the old values of what was in that list, and `after` the new
values of what is in it now, so a todo that moves leaves nothing in a list whose members may not see it.
Both map a key (a todo's id, `list_key(id)` or `SETTINGS`) to its changed columns.
A todo that is only in `after` is new, and one that is only in `before` was removed.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, astuple

from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.text import quoted
from duebook.domain.todo import Todo, TodoList

Action = Literal["add", "import", "edit", "undo"]
Values = dict[str, Any]

SETTINGS = "settings"
_LIST_PREFIX = "list "

# Columns that make up one field as users know it. They are recorded together, and conflict together.
_FIELD_COLUMNS = {
    "due": ("due_on", "due_at", "due_shift", "floating_for"),
    "start": ("start", "start_shift"),
    "repeat": ("repeat", "series"),
    "repeat_from": ("repeat_from_completion",),
    "status": ("completed_at", "next_id", "next_digest"),
    "trashed": ("trashed_at",),
    "list": ("list_id",),
    "parent": ("parent_id",),
    "assignee": ("assignee_id",),
}
_FIELD_OF_COLUMN = {column: name for name, columns in _FIELD_COLUMNS.items() for column in columns}


def field_of(column: str) -> str:
    return _FIELD_OF_COLUMN.get(column, column)


def list_key(list_id: str) -> str:
    return _LIST_PREFIX + list_id


def list_id_of(key: str) -> str | None:
    return key.removeprefix(_LIST_PREFIX) if key.startswith(_LIST_PREFIX) else None


class Part(Struct):
    list_id: str
    before: dict[str, Values] = {}
    after: dict[str, Values] = {}
    summary: str = ""


class StoredPart(Part, kw_only=True):
    id: str
    place: int  # in the order of all changes
    made_at: datetime
    author_id: str
    action: Action
    undoes: str | None
    reverts: bool
    parts: int
    undone: bool


@dataclass(slots=True)
class Difference:
    new_todos: list[Todo] = field(default_factory=list)
    edited_todos: list[tuple[Todo, Values]] = field(default_factory=list)
    removed_todos: list[Todo] = field(default_factory=list)
    new_lists: list[TodoList] = field(default_factory=list)
    edited_lists: list[tuple[TodoList, Values]] = field(default_factory=list)
    settings_changed: bool = False
    parts: list[Part] = field(default_factory=list)

    def touched(self) -> Iterator[Todo]:
        yield from (todo for todo, _ in self.edited_todos)
        yield from self.new_todos

    @property
    def total(self) -> int:
        return len(self.new_todos) + len(self.edited_todos) + len(self.removed_todos)


def difference_of(draft: Draft) -> Difference:
    """Refuses what the caller's role does not allow. Row-level security would too, but without saying why."""
    found = Difference()
    before: defaultdict[str, dict[str, Values]] = defaultdict(dict)
    after: defaultdict[str, dict[str, Values]] = defaultdict(dict)

    for todo in draft.todos.values():
        stored = draft.stored_todos.get(todo.id)
        if stored is None:
            found.new_todos.append(todo)
            after[todo.list_id][todo.id] = {}
        elif stored != todo:
            before[stored.list_id][todo.id], after[todo.list_id][todo.id] = _changed_values(stored, todo)
            found.edited_todos.append((todo, after[todo.list_id][todo.id]))
    for stored in draft.stored_todos.values():
        if stored.id not in draft.todos:
            found.removed_todos.append(stored)
            before[stored.list_id][stored.id] = asdict(stored)

    workspace = draft.workspace
    for todo_list in workspace.lists.values():
        key, stored_list = list_key(todo_list.id), draft.stored_lists.get(todo_list.id)
        if stored_list is None:
            found.new_lists.append(todo_list)
            after[todo_list.id][key] = {}
        elif stored_list != todo_list:
            require_owner(stored_list)
            before[todo_list.id][key], after[todo_list.id][key] = _changed_values(stored_list, todo_list)
            found.edited_lists.append((todo_list, after[todo_list.id][key]))
    if found.new_lists or any(values.get("deleted_at", True) is None for _, values in found.edited_lists):
        check_list_count(len(workspace.live_lists()))

    if workspace.profile != draft.stored_profile:
        # The Inbox is never shared, so what is recorded there stays private.
        inbox = workspace.inbox.id
        before[inbox][SETTINGS], after[inbox][SETTINGS] = _changed_values(draft.stored_profile, workspace.profile)
        found.settings_changed = True

    for list_id in dict.fromkeys([*before, *after, *draft.noted_lists]):
        require_writer(workspace.lists[list_id])
        found.parts.append(Part(list_id, before[list_id], after[list_id]))
    return found


def check_list_count(count: int) -> None:
    if count > limits.LISTS_PER_USER:
        raise Refused(f"An account holds at most {limits.LISTS_PER_USER:,} lists. Delete one first.")


def require_writer(todo_list: TodoList) -> None:
    if todo_list.role == "viewer":
        raise Refused(f"You can only view {quoted(todo_list.name)}. Its owner can invite you as an editor.")


def require_owner(todo_list: TodoList) -> None:
    if todo_list.inbox:
        raise Refused("The Inbox cannot be renamed, archived, deleted or shared. Use another list.")
    if todo_list.role != "owner":
        raise Refused(f"Only the owner of {quoted(todo_list.name)} can do that.")


def _changed_values(old: Struct, new: Struct) -> tuple[Values, Values]:
    columns = [
        member
        for column, was, now in zip(old.__struct_fields__, astuple(old), astuple(new), strict=True)
        if was != now
        for member in _FIELD_COLUMNS.get(field_of(column), (column,))
    ]
    return {column: getattr(old, column) for column in columns}, {column: getattr(new, column) for column in columns}
