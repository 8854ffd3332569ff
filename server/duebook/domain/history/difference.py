"""What a draft changed: the rows to save, and the same as history."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Generic

from msgspec import Struct

from duebook.domain.edits.draft import Draft
from duebook.domain.edits.invariants import check_notes_volume
from duebook.domain.history.kinds import COMMENTS, LISTS, PERSONAL, PREFERENCES, SETTINGS, TODOS, Kind, Thing
from duebook.domain.history.record import Part, Values
from duebook.domain.permissions import require_owner, require_writer
from duebook.domain.todo import OWNERS_FIELDS, Comment, Todo, TodoList
from duebook.domain.workspace import Profile

_Side = defaultdict[str, dict[str, Values]]


class Changes(Struct, Generic[Thing]):
    new: list[Thing] = []
    edited: list[tuple[Thing, Thing]] = []  # as stored, and as it is now
    removed: list[Thing] = []


class Difference(Struct):
    todos: Changes[Todo]
    comments: Changes[Comment]
    lists: Changes[TodoList]
    settings: Changes[Profile]
    parts: list[Part]
    list_ids: set[str]  # all that it writes to, which a claim does without any history
    trash_copies: dict[str, str]  # of `todos.new`, those that a reply neither shows nor counts

    def touched(self) -> Iterator[Todo]:
        yield from (todo for _, todo in self.todos.edited)
        yield from (todo for todo in self.todos.new if todo.id not in self.trash_copies)

    @property
    def total(self) -> int:
        return len(self.todos.new) + len(self.todos.edited) + len(self.todos.removed) - len(self.trash_copies)


def difference_of(draft: Draft) -> Difference:
    """Refuses what the caller's role or a limit does not allow."""
    before: _Side = defaultdict(dict)
    after: _Side = defaultdict(dict)
    todos, comments = _compare(draft, TODOS, before, after), _compare(draft, COMMENTS, before, after)
    lists, settings = _compare(draft, LISTS, before, after), _compare(draft, SETTINGS, before, after)
    _compare(draft, PREFERENCES, before, after)
    if draft.workspace.personal != draft.stored_personal:
        _compare(draft, PERSONAL, before, after)
    recorded = dict.fromkeys([*before, *after, *draft.noted_lists])
    list_ids = {*recorded, *(todo.list_id for pair in (*todos.edited, todos.removed) for todo in pair)}
    list_ids.update(COMMENTS.list_id(draft, comment) for comment in (*comments.new, *comments.removed))

    for stored, now in lists.edited:
        if any(getattr(stored, field) != getattr(now, field) for field in OWNERS_FIELDS):
            require_owner(stored)
    for list_id in sorted(list_ids):
        require_writer(draft.workspace.lists[list_id])
    if lists.new or any(stored.deleted_at and not now.deleted_at for stored, now in lists.edited):
        draft.workspace.check_list_count()
    parts = [Part(list_id, before[list_id], after[list_id]) for list_id in recorded]
    return Difference(todos, comments, lists, settings, parts, list_ids, draft.trash_copies)


def rewrites_text(stored: Todo, todo: Todo) -> bool:
    """Title, tags and notes are searched as one text, so changing any of them rewrites that."""
    return stored.title != todo.title or stored.tags != todo.tags or stored.notes != todo.notes


def check_text_volume(draft: Draft, difference: Difference) -> None:
    rewritten = [todo for stored, todo in difference.todos.edited if rewrites_text(stored, todo)]
    for todo in rewritten:
        draft.need_notes(todo)
    notes = sum(len(todo.notes) for todo in (*rewritten, *difference.todos.new) if todo.notes)
    check_notes_volume(notes + sum(len(comment.text) for comment in difference.comments.new))


def _compare(draft: Draft, kind: Kind[Thing], before: _Side, after: _Side) -> Changes[Thing]:
    def history_of(thing: Thing) -> str:
        return draft.workspace.inbox.id if kind.is_private(draft, thing) else kind.list_id(draft, thing)

    changes: Changes[Thing] = Changes()
    stored, current = kind.stored(draft), kind.current(draft)
    if stored == current:
        return changes
    for own_id, thing in current.items():
        if (old := stored.get(own_id)) is None:
            changes.new.append(thing)
            if (values := kind.when_new(draft, thing)) is not None:
                after[history_of(thing)][kind.prefix + own_id] = values
        elif old != thing:
            changes.edited.append((old, thing))
            old_values, values = kind.when_changed(old, thing)
            if values:
                before[history_of(old)][kind.prefix + own_id] = old_values
                after[history_of(thing)][kind.prefix + own_id] = values
    for own_id, old in stored.items():
        if own_id not in current:
            changes.removed.append(old)
            before[history_of(old)][kind.prefix + own_id] = kind.when_removed(old)
    return changes
