"""Changing stored todos, named by id, by title or by filter."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any

from msgspec.structs import replace

from duebook.db.filters import DefaultStatus
from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Found, Loaded, Search
from duebook.domain import limits
from duebook.domain.dates import end_of_day
from duebook.domain.edits.adding import add_todo
from duebook.domain.edits.draft import Draft, Extra
from duebook.domain.edits.editing import add_remarks, apply_edit, check_edit, revise_date_warnings, set_order
from duebook.domain.edits.invariants import check_notes_volume
from duebook.domain.edits.people import as_personal
from duebook.domain.edits.placing import in_manual_order
from duebook.domain.edits.precedence import yielding_to
from duebook.domain.edits.sparing import without_spared
from duebook.domain.edits.time_tracking import timed_todo
from duebook.domain.errors import Refused, about_item
from duebook.domain.permissions import require_writer
from duebook.domain.requests import TOP, Edit, Filter, NewTodo
from duebook.domain.text import sha256_hex
from duebook.domain.todo import Todo
from duebook.services.add import Addition, PendingAddition, extras_for
from duebook.services.find import check_list_exists, warnings_about_assignee, with_names_looked_up
from duebook.services.later_dates import dates_in_range, repeats_filter
from duebook.services.look_up import LookUp, Name, offering_near_titles, selection_of
from duebook.services.write import NotSearched, Outcome, Write, retry_on_conflict, write

# Refuses an edit whose `was` no longer fits its todo.
Precondition = Callable[[Mapping[str, Any], Draft, Todo], None]


async def update_todos(
    repository: Repository,
    edits: Sequence[Edit],
    *,
    add: Sequence[NewTodo] = (),
    preview: bool = False,
    batch: str = "changes",
    precondition: Precondition | None = None,
) -> Outcome:
    """`batch` is the argument that held the edits, for errors to name."""
    for index, edit in enumerate(edits):
        with about_item(batch, index, len(edits)):
            check_edit(edit)
    fingerprint = sha256_hex(repr((edits, add))) if add else None
    filters = iter(await with_names_looked_up(repository, [edit.where for edit in edits if edit.where]))
    edits = [replace(edit, where=next(filters)) if edit.where else edit for edit in edits]
    named = selection_of(name for edit in edits for name in _names_in(edit))
    selection = replace(
        named,
        searches=tuple(dict.fromkeys([*named.searches, *(each for edit in edits for each in _searches(edit))])),
        lists=tuple(dict.fromkeys(edit.list for edit in edits if edit.list)),
        extras=frozenset(extra for edit in edits for extra in _extras_for(edit)),
    )
    if addition := Addition(repository, add, "add") if add else None:
        selection = replace(selection.including(addition.selection), fingerprint=fingerprint)
    day = repository.request_context.day

    def apply(loaded: Loaded, record: ChangeRecord) -> None:
        # The app may send a tick days after it was made.
        on = min(day, loaded.draft.workspace.today) if day else None
        pending = PendingAddition(addition, loaded) if addition else None
        if addition and _is_retry(loaded):  # the edits' words might now match what the first try added
            loaded.draft.warn("changes_already_made")
        else:
            _apply_all(loaded, edits, batch, on if on != loaded.draft.workspace.today else None, precondition, pending)
        draft = loaded.draft
        if pending and (added := [todo for todo in pending.todos if todo.id not in draft.stored_todos]):
            record.fingerprint, record.subject_id = fingerprint, added[0].id
        new = (draft.todos[todo_id] for todo_id in draft.todos.keys() - draft.stored_todos.keys())
        draft.added_in_edit = {todo.id for todo in new if todo.added_by and todo.id not in draft.trash_copies}

    async with offering_near_titles(repository):
        is_large = bool(addition and addition.is_large)
        outcome = await write(repository, Write(selection, apply, preview=preview, is_large=is_large))
    outcome.already_added = addition.already_added if addition else ()
    if outcome.draft.viewed_edits and not preview:
        await retry_on_conflict(partial(repository.viewer_reminders.save, outcome.draft.viewed_edits))
    outcome.difference.todos.edited += outcome.draft.viewed_edits
    return outcome


def _is_retry(loaded: Loaded) -> bool:
    """The user has just made the same call, and the first todo that it added is still open."""
    draft, earlier = loaded.draft, loaded.earlier
    if not earlier or earlier.author_id != draft.workspace.profile.user_id:
        return False
    first = draft.stored_todos.get(earlier.subject_id or "")
    return bool(first and first.is_open)


def _status_sought(edit: Edit) -> DefaultStatus:
    return "trashed" if edit.status == "restored" else "open"


def _search(edit: Edit, where: Filter) -> Search:
    return Search(where, _status_sought(edit), limit=limits.TODOS_UNDER_FILTER + 1, most=limits.TODOS_UNDER_FILTER)


def _searches(edit: Edit) -> list[Search]:
    return [_search(edit, edit.where), *_near_misses(edit.where)] if edit.where else []


def _near_misses(where: Filter) -> list[Search]:
    """For a range of dues: todos that have only their deadline in it, and repeats that may recur in it."""
    repeating = repeats_filter(where)
    near = (replace(where, only_deadline=True), repeating) if repeating else ()
    return [Search(each, limit=limits.PAGE_ITEMS) for each in near]


def _warn_of_near_misses(loaded: Loaded, where: Filter) -> None:
    if searches := _near_misses(where):
        draft = loaded.draft
        by_deadline, repeats = ([draft.stored_todos[each] for each in loaded.found[search].ids] for search in searches)
        if by_deadline:
            draft.warn("deadlines_left_alone", todos=by_deadline)
        if repeats := [todo for todo in repeats if dates_in_range(draft.workspace, where, todo)]:
            draft.warn("later_dates_left_alone", todos=repeats)


def _ends_timer(edit: Edit) -> bool:
    return edit.timer in ("stop", "discard")


def _targets(draft: Draft, look_up: LookUp, edit: Edit) -> list[Todo]:
    if edit.id or edit.find:
        return [look_up.one(_target(edit))]
    if (todo := timed_todo(draft)) or edit == Edit(timer=edit.timer):
        return [todo] if todo else []
    raise Refused.of("target_required")


def _target(edit: Edit) -> Name:
    # Some changes make sense for a closed todo, which is taken when no open one has the words.
    reaches_closed = edit.status in ("open", "cancelled") or (
        not edit.status and (edit.comment or edit.spent or _ends_timer(edit))
    )
    return Name(edit.id or edit.find or "", "any" if reaches_closed else _status_sought(edit))


def _names_in(edit: Edit) -> Iterator[Name]:
    if edit.id or edit.find:
        yield _target(edit)
    if edit.parent:
        yield Name(edit.parent)
    yield from (_neighbour(text) for text in (edit.after, *edit.blocked_by) if text and text != TOP)


def _neighbour(text: str) -> Name:
    return Name(text, "all", with_archived=True)


def _extras_for(edit: Edit) -> Iterator[Extra]:
    yield from extras_for(edit)
    if edit.list or edit.parent or edit.after:
        yield "links"
    if edit.notes or edit.append_notes:
        yield "whole_notes"
    if edit.timer:
        yield "personal"


def _apply_all(
    loaded: Loaded,
    edits: Sequence[Edit],
    batch: str,
    done_on: date | None,
    precondition: Precondition | None,
    pending: PendingAddition | None,
) -> None:
    draft, look_up = loaded.draft, LookUp(loaded, [name for edit in edits for name in _names_in(edit)])
    matches = [_matches(loaded, edit, edit.where) if edit.where else [] for edit in edits]
    texts = (len(edit.notes or "") + len(edit.append_notes or "") + len(edit.comment or "") for edit in edits)
    check_notes_volume(sum(length * len(todos) for length, todos in zip(texts, matches, strict=True)))
    named = _named_changes(look_up, edits) if any(matches) else {}

    for index, given in enumerate(edits):
        with about_item(batch, index, len(edits)):
            picked = without_spared(draft, matches[index], given, named) if given.where else []
            todos = _in_turn(draft, picked, given) if given.where else _targets(draft, look_up, given)
            if given.where and not matches[index]:
                draft.warn("one_where_matched_nothing" if len(edits) > 1 else "where_matched_nothing", index=index)
            if not todos:
                continue
            if given.was and precondition:
                precondition(given.was, draft, todos[0])
            edit = _with_ids(look_up, pending, given, todos[0])
            _apply_to_each(draft, look_up, todos, edit, done_on, named if edit.where else {})
    revise_date_warnings(draft)


def _named_changes(look_up: LookUp, edits: Sequence[Edit]) -> dict[str, list[Edit]]:
    """By the id of the stored todo that each names."""
    named: dict[str, list[Edit]] = {}
    for edit in (edit for edit in edits if edit.id or edit.find):
        with suppress(Refused):  # it may name what an earlier change makes; if not, it is refused in its turn
            named.setdefault(look_up.one(_target(edit)).id, []).append(edit)
    return named


def _in_turn(draft: Draft, matches: list[Todo], edit: Edit) -> list[Todo]:
    return in_manual_order(draft, matches) if edit.after else draft.parents_first(matches)


def _apply_to_each(
    draft: Draft, look_up: LookUp, todos: list[Todo], edit: Edit, done_on: date | None, named: Mapping[str, list[Edit]]
) -> None:
    placed = {todo.id: todo for todo in todos}
    if edit.after and not edit.parent:  # subtasks stay under a parent that is placed too
        placed = {todo.id: todo for todo in todos if not any(each.id in placed for each in draft.ancestors(todo))}
    # Skipping a parent moves its subtasks too, unless they have already skipped.
    for todo in reversed(todos) if edit.status == "skipped" else todos:
        if todo.id in draft.todos:  # or it is a next occurrence that this call has just withdrawn
            own = edit if todo.id in placed else replace(edit, after=None)
            if todo.id in named and not (own := yielding_to(own, named[todo.id])).after:
                placed.pop(todo.id, None)
            if done_on and own.status == "completed" and edit.on is None and (todo.is_open or todo.cancelled):
                own = replace(own, on=done_on, through=own.through or end_of_day(done_on, draft.workspace.zone))
            elif done_on and own.spent and own.on is None:
                own = replace(own, on=done_on)
            if successor := _apply(draft, todo, own):
                look_up.note_made(successor)
            if own.title:
                look_up.note_made(todo)
    if edit.where:
        set_order(draft, [todo for todo in placed.values() if todo.id in draft.todos], edit)


def _apply(draft: Draft, todo: Todo, edit: Edit) -> Todo | None:
    if _ends_timer(edit) and replace(edit, id=None, find=None, spent=None, on=None, comment=None) == Edit(
        timer=edit.timer
    ):
        add_remarks(draft, todo, edit)  # also on a todo that is in the trash by now, or that the user only views
        draft.feature(todo)
        return None
    if draft.workspace.lists[todo.list_id].role == "viewer" and (own := as_personal(draft.workspace, todo, edit)):
        apply_edit(draft, todo, own)
        draft.feature(todo)
        draft.set_aside(todo)
        return None
    if not edit.where:
        require_writer(draft.workspace.lists[todo.list_id])
        draft.feature(todo)
    # New subtasks move, close and repeat with their parent, which must be open to take them.
    reopens = edit.status in ("open", "restored")
    if not reopens:
        _add_subtasks(draft, todo, edit)
    successor = apply_edit(draft, todo, edit)
    if reopens:
        _add_subtasks(draft, todo, edit)
    if successor and not edit.where:
        draft.feature(successor)
    return successor


def _add_subtasks(draft: Draft, parent: Todo, edit: Edit) -> None:
    for item in edit.add_subtasks:
        draft.feature(add_todo(draft, replace(item, parent=parent.id, list=None)))


def _with_ids(look_up: LookUp, pending: PendingAddition | None, edit: Edit, todo: Todo) -> Edit:
    def linked(name: Name, in_list: str | None = None) -> str:
        return ((pending and pending.todo_named(name, in_list)) or look_up.one(name, in_list=in_list)).id

    def neighbour(text: str) -> str:
        return linked(_neighbour(text), todo.list_id)

    return replace(
        edit,
        parent=edit.parent and linked(Name(edit.parent)),
        after=edit.after if edit.after in (None, TOP) else neighbour(edit.after or ""),
        blocked_by=tuple(map(neighbour, edit.blocked_by)),
    )


def _matches(loaded: Loaded, edit: Edit, where: Filter) -> list[Todo]:
    """What a filter picked, as the todos stood before the call."""
    draft, found = loaded.draft, loaded.found[_search(edit, where)]
    if (meant := _with_words_as_ids(loaded, where, found)) != where:
        if _search(edit, meant) not in loaded.found:
            raise NotSearched(_search(edit, meant))
        found = loaded.found[_search(edit, meant)]
    check_list_exists(draft.workspace, where, or_deleted=edit.status == "restored")
    _warn_of_near_misses(loaded, where)
    if found.part_words:
        draft.warn("only_inside_words", count=found.part_words, query=where.query)
    for warning in warnings_about_assignee(where):
        draft.warn(warning.code)
    todos = [draft.todos[todo_id] for todo_id in found.ids]
    return todos if where.ids else _writable(draft, todos)


def _with_words_as_ids(loaded: Loaded, where: Filter, found: Found) -> Filter:
    """What had the shape of an id and found nothing may be a word of ten letters."""
    missed = {*where.ids, *([where.parent] if where.parent and not found.ids else [])} - loaded.draft.todos.keys()
    if not missed or len(missed) > limits.BATCH_ITEMS:
        return where
    names = [Name(text, "any", with_archived=True) for text in missed]
    look_up = LookUp(loaded, names)
    ids = {name.text: look_up.one(name).id for name in names if look_up.best(name)}
    parent = where.parent and ids.get(where.parent, where.parent)
    return replace(where, ids=tuple(ids.get(text, text) for text in where.ids), parent=parent)


def _writable(draft: Draft, todos: list[Todo]) -> list[Todo]:
    """No tool's filter can leave out a list, so one that the user only views must not block "all that is overdue"."""
    lists = draft.workspace.lists
    writable = [todo for todo in todos if lists[todo.list_id].role != "viewer"]
    if not writable:
        return todos  # to be refused, with the reason
    for name in sorted({lists[todo.list_id].name for todo in todos if lists[todo.list_id].role == "viewer"}):
        draft.warn("viewed_list_left_alone", list=name)
    return writable
