"""A draft's difference as the SQL function `save_change` takes it."""

from typing import Any

from msgspec import Struct, to_builtins

from duebook.domain import limits
from duebook.domain.history.difference import Action, Difference, Values
from duebook.domain.text import fold, searchable
from duebook.domain.todo import Todo
from duebook.domain.workspace import Profile

_SEARCHED_COLUMNS = frozenset({"title", "tags", "notes"})


class ChangeRecord(Struct, omit_defaults=True):
    """The columns of `duebook.changes` that all parts of a change share."""

    id: str
    action: Action
    undoes: str | None = None
    reverts: bool = False
    fingerprint: str | None = None
    subject_id: str | None = None


def plan_of(difference: Difference, profile: Profile, record: ChangeRecord | None) -> dict[str, Any]:
    plan: dict[str, Any] = {
        "growth": _growth(difference),
        "most_todos": limits.TODOS_PER_USER,
        "existing_rows": len(difference.edited_lists) + len(difference.edited_todos) + len(difference.removed_todos),
    }
    if record:
        plan["change"], plan["parts"] = record, difference.parts
    if difference.settings_changed:
        plan["settings"] = {"display_name": profile.display_name, "timezone": profile.timezone}
    if difference.new_lists:
        plan["new_lists"] = [
            {"id": new.id, "archived": new.archived, "deleted_at": new.deleted_at, **_named(new.name)}
            for new in difference.new_lists
        ]
    if difference.edited_lists:
        plan["list_patches"] = [
            {"id": edited.id, **values, **(_named(edited.name) if "name" in values else {})}
            for edited, values in difference.edited_lists
        ]
    if difference.new_todos:
        plan["new_todos"] = [to_builtins(todo) | _search_columns(todo) for todo in difference.new_todos]
    if difference.edited_todos:
        plan["todo_patches"] = {
            todo.id: values if _SEARCHED_COLUMNS.isdisjoint(values) else values | _search_columns(todo)
            for todo, values in difference.edited_todos
        }
    if difference.removed_todos:
        plan["removed_todos"] = [todo.id for todo in difference.removed_todos]
    return plan


def _named(name: str) -> Values:
    return {"name": name, "name_key": fold(name)}


def _search_columns(todo: Todo) -> Values:
    return {
        "search": searchable("\n".join((todo.title, *todo.tags, todo.notes or ""))),
        "tag_keys": [fold(tag) for tag in todo.tags],
    }


def _growth(difference: Difference) -> int:
    """Todos that the user adds or restores. A full account can still complete a repeating todo."""
    added = sum(1 for todo in difference.new_todos if todo.added_by and not todo.trashed_at)
    return added + sum(1 for _, values in difference.edited_todos if values.get("trashed_at", True) is None)
