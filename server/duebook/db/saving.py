"""A draft's difference as the SQL functions that save it take it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import Raw, Struct, to_builtins

from duebook.db.calls import Call, Function, encode
from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.fields import text_of
from duebook.domain.history.difference import Changes, Difference, rewrites_text
from duebook.domain.history.kinds import changed_columns
from duebook.domain.history.record import Action, Values
from duebook.domain.text import fold_name, searchable
from duebook.domain.todo import OWNERS_FIELDS, PERSONAL_FIELDS, Comment, Todo, TodoList

T = TypeVar("T")

# A statement's worth: about 5,000 todos, or as much in text.
_BYTES_IN_A_STATEMENT = 5_000 * limits.BYTES_OF_A_ROW * 2

_BEGIN_SAVE = Function[None]("begin_save")
_SAVE_LISTS = Function[None]("save_lists")
_SAVE_PERSONAL = Function[None]("save_personal_settings")
_RENAME_SECTION = Function[None]("rename_section_in_filters")
_INSERT_TODOS = Function[None]("insert_todos")
_UPDATE_TODOS = Function[None]("update_todo_rows")
_INSERT_COMMENTS = Function[None]("insert_comments")
_COMPLETE_COPIES = Function[None]("complete_trash_copies")
_FINISH_SAVE = Function[None]("finish_save")


class ChangeRecord(Struct, omit_defaults=True):
    """What all parts of a change share."""

    id: str
    action: Action
    undoes: str | None = None
    reverts: bool = False
    fingerprint: str | None = None
    subject_id: str | None = None  # the todo that a retry is answered with
    request_key: str | None = None
    from_app: bool = False


class Locks(NamedTuple):
    list_ids: frozenset[str] = frozenset()
    alone: bool = False  # none of the user's other changes runs meanwhile

    def __or__(self, other: "Locks") -> "Locks":
        return Locks(self.list_ids | other.list_ids, self.alone or other.alone)


def lock_argument(locks: Locks) -> dict[str, Any]:
    return {"list_ids": sorted(locks.list_ids), **({"alone": True} if locks.alone else {})}


class SaveStatements:
    def __init__(self, draft: Draft, difference: Difference, record: ChangeRecord | None, held: Locks | None) -> None:
        """`held` are the locks that were taken before the draft was loaded."""
        self._draft, self._difference, self._record = draft, difference, record
        self.now = draft.workspace.now
        lists, todos = difference.lists, difference.todos
        stored_ids = frozenset(difference.list_ids & draft.stored_lists.keys())
        self.locks = Locks(stored_ids, alone=bool(_newly_named(lists) or difference.settings.edited))
        # A new zone moves todos of any list, so none may have been added in the old one since the load.
        is_new_zone = draft.workspace.profile.timezone != draft.stored_profile.timezone
        self._checks_all_lists = is_new_zone and not (held and held.alone)
        self._batches = (
            list(_batches(todos.new, _bytes_of)),
            list(_batches(self._patched(), _patch_bytes)),
            list(_batches(difference.comments.new, _comment_bytes)),
        )
        self.is_small = all(len(batches) <= 1 for batches in self._batches) and len(todos.removed) <= 5_000

    def calls(self) -> Iterator[Call]:
        new_todos, edited_todos, new_comments = self._batches
        yield _BEGIN_SAVE(self._begin())
        if (lists := self._difference.lists).new or lists.edited:
            yield _SAVE_LISTS(_lists_argument(lists))
        if (personal := self._draft.workspace.personal) != (stored := self._draft.stored_personal):
            values = {key: personal.get(key) for key in personal | stored if personal.get(key) != stored.get(key)}
            yield _SAVE_PERSONAL({"list_id": self._draft.workspace.inbox.id, "values": values})
        for list_id, old, new in self._draft.renamed_sections:
            yield _RENAME_SECTION({"list_id": list_id, "old": old, "new": new})
        for todos in new_todos:
            yield _INSERT_TODOS([to_builtins(todo) | _derived_columns(todo) for todo in todos])
        if originals := self._draft.trash_copies:
            yield _COMPLETE_COPIES(originals)
        for pairs in edited_todos:
            patches = {todo.id: _patch(stored, todo) for stored, todo in pairs}
            yield _UPDATE_TODOS({"patches": patches, "changed_at": self.now if self._record else None})
        for comments in new_comments:
            yield _INSERT_COMMENTS([to_builtins(each) | {"search": searchable(each.text)} for each in comments])
        yield self._finish()

    def _patched(self) -> list[tuple[Todo, Todo]]:
        """A parent that loses a subtask is written too, though unchanged: its revision tells the app to count again."""
        draft, todos = self._draft, self._difference.todos
        pairs = {todo.id: (stored, todo) for stored, todo in todos.edited}
        leaving = (*todos.removed, *(stored for stored, todo in todos.edited if stored.parent_id != todo.parent_id))
        for parent_id in (stored.parent_id for stored in leaving):
            if parent_id in draft.todos and parent_id in draft.stored_todos:
                pairs.setdefault(parent_id, (draft.stored_todos[parent_id], draft.todos[parent_id]))
        return list(pairs.values())

    def _begin(self) -> dict[str, Any]:
        draft = self._draft
        checked = draft.stored_lists if self._checks_all_lists else self.locks.list_ids
        plan: dict[str, Any] = {
            "action": self._record.action if self._record else "edit",
            "locks": lock_argument(self.locks) | {"at_once": True},
            "revisions": {list_id: draft.stored_lists[list_id].revision for list_id in checked},
            "timezone": draft.stored_profile.timezone,
        }
        if self._record and self._record.from_app:
            plan["from_app"] = True
        if self._checks_all_lists:
            plan["all_lists"] = True
        for stored, profile in self._difference.settings.edited:
            plan["settings"] = {column: getattr(profile, column) for column in changed_columns(stored, profile)}
        return plan

    def _finish(self) -> Call:
        difference = self._difference
        plan: dict[str, Any] = {"removed": len(difference.todos.removed) + len(difference.comments.removed)}
        if difference.todos.removed:
            plan["removed_todos"] = [todo.id for todo in difference.todos.removed]
        if difference.comments.removed:
            plan["removed_comments"] = [comment.id for comment in difference.comments.removed]
        if self._record:
            parts = [Raw(encode(part)) for part in difference.parts]  # other calls get a turn between two
            if not self._record.reverts:  # an undo always has room, and there is only one for each change that had
                # An import's history is only ids, and must not keep a full account's own export out.
                plan["quota"] = _quota(difference, 0 if self._record.action == "import" else sum(map(len, parts)))
            plan |= {"change": self._record, "made_at": self.now, "parts": parts}
        return _FINISH_SAVE(plan)


def _quota(difference: Difference, history_bytes: int) -> dict[str, int]:
    """The most that the author may hold after this change, before its history is stored."""
    edited = difference.todos.edited
    if difference.todos.new or any(stored.trashed_at and not todo.trashed_at for stored, todo in edited):
        return {"todos": limits.TODOS_PER_USER, "bytes": limits.BYTES_PER_USER - history_bytes}
    only_shrinks = all(_bytes_of(todo) < _bytes_of(stored) for stored, todo in edited if rewrites_text(stored, todo))
    if difference.comments.new or difference.lists.new or not only_shrinks:
        return {"bytes": limits.BYTES_PER_USER - history_bytes}
    # A full account can still shrink, close and delete. That adds history, so an endless loop of it must end somewhere.
    return {"bytes": 4 * limits.BYTES_PER_USER}


def _batches(items: Sequence[T], bytes_of: Callable[[T], int]) -> Iterator[Sequence[T]]:
    start = size = 0
    for index, item in enumerate(items):
        if size > _BYTES_IN_A_STATEMENT:
            yield items[start:index]
            start, size = index, 0
        size += bytes_of(item)
    if items:
        yield items[start:]


def _bytes_of(todo: Todo) -> int:
    return limits.BYTES_OF_A_ROW + len("".join(text_of(todo)).encode())


def _patch_bytes(pair: tuple[Todo, Todo]) -> int:
    return _bytes_of(pair[1]) if rewrites_text(*pair) else limits.BYTES_OF_A_ROW


def _comment_bytes(comment: Comment) -> int:
    return limits.BYTES_OF_A_ROW + len(comment.text.encode())


def _patch(stored: Todo, todo: Todo) -> Values:
    patch = {column: getattr(todo, column) for column in changed_columns(stored, todo)}
    if rewrites_text(stored, todo):
        return patch | _derived_columns(todo)
    return patch | _section_key(todo) if "section" in patch else patch


def _derived_columns(todo: Todo) -> Values:
    text = searchable("\n".join(text_of(todo)))
    return {"search": text, "tag_keys": [fold_name(tag) for tag in todo.tags], **_section_key(todo)}


def _section_key(todo: Todo) -> Values:
    return {"section_key": todo.section and fold_name(todo.section)}


def _newly_named(lists: Changes[TodoList]) -> list[TodoList]:
    return [*lists.new, *(now for stored, now in lists.edited if stored.name != now.name or stored.deleted_at)]


def _lists_argument(lists: Changes[TodoList]) -> dict[str, Any]:
    def rows(pairs: list[tuple[TodoList, TodoList]], fields: tuple[str, ...]) -> list[Values]:
        patches = ((now, [column for column in changed_columns(old, now) if column in fields]) for old, now in pairs)
        return [_list_row(now, columns) for now, columns in patches if columns]

    shared = (*OWNERS_FIELDS, "sections", "notes")
    return {
        "new": [_list_row(new, shared) for new in lists.new],
        "patches": rows(lists.edited, shared),
        "preferences": rows([*lists.edited, *((TodoList("", ""), new) for new in lists.new)], PERSONAL_FIELDS),
        "new_names": [fold_name(each.name) for each in _newly_named(lists)],
    }


def _list_row(todo_list: TodoList, columns: Sequence[str]) -> Values:
    row = {"id": todo_list.id} | {column: getattr(todo_list, column) for column in columns}
    return row | {f"{name}_key": row[name] and fold_name(row[name]) for name in ("name", "folder") if name in row}
