"""The hash that tells whether an occurrence or its subtasks were touched since a completion made them."""

from collections.abc import Iterable
from zoneinfo import ZoneInfo

from msgspec import json, to_builtins

from duebook.domain.fields import UNRECORDED_COLUMNS
from duebook.domain.text import sha256_hex
from duebook.domain.todo import Todo

# Stored hashes cover these fields in this order. Any other field follows by name, and counts only while it is set.
_FIRST = [
    "id",
    "list_id",
    "title",
    "due_on",
    "due_at",
    "deadline",
    "start",
    "priority",
    "tags",
    "notes",
    "repeat",
    "repeat_from_completion",
    "series",
    "remind",
    "minutes",
    "parent_id",
    "assignee_id",
    "completed_at",
    "trashed_at",
    "due_shift",
    "start_shift",
    "next_id",
    "next_digest",
    "added_by",
    "added_at",
    "remind_at",
    "section",
    "blocked_by",
    "rotation",
    "turn",
    "cancelled",
    "someday",
    "comment_count",
]
# These change though nobody touched the todo, or were filled in after hashes were stored.
_IGNORED = "position rank floating_for remind_at_floating_for remind_at_exact began_by streak source_id completed_by"
_HASHED = [*_FIRST, *sorted({*Todo.__struct_fields__} - {*_FIRST, *_IGNORED.split(), *UNRECORDED_COLUMNS})]


def tree_hash(todos: Iterable[Todo]) -> str:
    in_order = sorted(todos, key=lambda todo: todo.id)
    return sha256_hex(json.encode([_hashed_values(todo) for todo in in_order]).decode())[:16]


def _hashed_values(todo: Todo) -> dict[str, object]:
    values = to_builtins(todo)
    if todo.series and todo.due_at:  # by the clock, which a change of zone keeps
        values["series"].pop("former_zones", None)
        values["due_at"] = todo.due_at.astimezone(ZoneInfo(values["series"].pop("zone", "UTC"))).replace(tzinfo=None)
    return {name: values[name] for name in _HASHED if name in values}
