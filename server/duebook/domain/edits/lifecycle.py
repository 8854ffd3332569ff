"""Completing, skipping, reopening, trashing and restoring, with what each does to subtasks and repeats."""

from zoneinfo import ZoneInfo

from msgspec import json
from msgspec.structs import replace

from duebook.domain.dates import add_days
from duebook.domain.edits.draft import Draft, named
from duebook.domain.edits.scheduling import move_with_series
from duebook.domain.errors import Refused
from duebook.domain.repeats.series import Occurrence, next_occurrence
from duebook.domain.text import digest, quoted
from duebook.domain.todo import Todo, new_id


def require_live(todo: Todo) -> None:
    if todo.trashed_at:
        raise Refused(f'{named(todo)} is in the trash. Restore it first: update_todos with status "open".')


def complete(draft: Draft, todo: Todo) -> Todo | None:
    """Returns the next occurrence, if there is one."""
    require_live(todo)
    successor = _successor(draft, todo)
    if todo.completed_at:
        return successor
    _detach_moved_subtasks(draft, todo)
    # A successor that outlived a reopening is still the next occurrence.
    if todo.repeat and not successor:
        if occurrence := next_occurrence(todo, draft.workspace.now, draft.workspace.zone):
            successor = _fresh_copy(draft, todo, todo.parent_id)
            _advance(draft, successor, occurrence)
            _renew_checklist(draft, todo, successor, occurrence.days_moved)
            todo.next_id, todo.next_digest = successor.id, _tree_digest(draft, successor)
        else:
            draft.remark(f"That was the last time for {named(todo)}.")
    for closing in (todo, *draft.descendants(todo)):
        if closing.is_open:
            closing.completed_at = draft.workspace.now
    return successor


def can_skip(draft: Draft, todo: Todo) -> bool:
    return todo.is_open and next_occurrence(todo, draft.workspace.now, draft.workspace.zone) is not None


def skip(draft: Draft, todo: Todo) -> None:
    if not todo.repeat or not todo.is_open:
        raise Refused(
            f"Only an open, repeating todo can be skipped, and {named(todo)} is not one. Set its due instead."
        )
    occurrence = next_occurrence(todo, draft.workspace.now, draft.workspace.zone)
    if not occurrence:
        raise Refused(f"{named(todo)} has no later date to skip to. Complete or delete it instead.")
    _detach_moved_subtasks(draft, todo)
    _advance(draft, todo, occurrence)
    _renew_checklist(draft, todo, todo, occurrence.days_moved)


def reopen(draft: Draft, todo: Todo) -> None:
    """Subtasks that were closed along with it come back."""
    if todo.trashed_at:
        _restore(draft, todo)
    closed_at = todo.completed_at
    for descendant in draft.descendants(todo):
        if descendant.completed_at == closed_at and not descendant.next_id:
            descendant.completed_at = None
    _uncomplete(draft, todo)


def reopen_parents(draft: Draft, todo: Todo) -> None:
    """No parent stays closed above an open subtask, unless that is about to stand on its own."""
    for above in draft.ancestors(todo):
        if above.trashed_at or above.list_id != todo.list_id:
            return
        _uncomplete(draft, above)


def trash(draft: Draft, todo: Todo) -> None:
    for leaving in (todo, *draft.descendants(todo)):
        leaving.trashed_at = leaving.trashed_at or draft.workspace.now


def move(draft: Draft, todo: Todo, list_id: str) -> None:
    """Subtasks come along, except those that the same call has already sent elsewhere."""
    if todo.list_id == list_id:
        return
    for subtask in draft.subtasks(todo):
        if subtask.list_id == todo.list_id:
            move(draft, subtask, list_id)
    todo.list_id = list_id
    drop_outside_assignee(draft, todo)


def drop_outside_assignee(draft: Draft, todo: Todo) -> None:
    if todo.assignee_id not in draft.workspace.member_names(todo.list_id):
        todo.assignee_id = None


def detach_strays(draft: Draft) -> None:
    """A subtask that ended up outside its parent's list, or its parent's trash, stands on its own."""
    for todo in list(draft.todos.values()):
        parent = draft.parent(todo)
        if parent and (parent.list_id != todo.list_id or (parent.trashed_at and not todo.trashed_at)):
            draft.set_parent(todo, None)


def _detach_moved_subtasks(draft: Draft, todo: Todo) -> None:
    """What the same call has sent to another list does not close or repeat with its old parent."""
    for subtask in draft.subtasks(todo):
        if subtask.list_id == todo.list_id:
            _detach_moved_subtasks(draft, subtask)
        else:
            draft.set_parent(subtask, None)


def _uncomplete(draft: Draft, todo: Todo) -> None:
    if todo.completed_at:
        todo.completed_at = None
        _withdraw_successor(draft, todo)


def _restore(draft: Draft, todo: Todo) -> None:
    trashed_at = todo.trashed_at
    for returning in (todo, *draft.descendants(todo)):
        if returning.trashed_at == trashed_at:
            returning.trashed_at = None
    home = draft.workspace.lists[todo.list_id]
    if not home.deleted_at:
        return
    if home.role == "owner" and not draft.workspace.find_list(home.name):
        home.deleted_at = None
        draft.workspace.lists_changed()
        draft.remark(f"The list {quoted(home.name)} is back.")
    elif home.role == "owner":
        move(draft, todo, draft.list_named(home.name).id)
    else:
        raise Refused(f"The list {quoted(home.name)} was deleted, and only its owner can bring it back.")


def _successor(draft: Draft, todo: Todo) -> Todo | None:
    successor = draft.todos.get(todo.next_id) if todo.next_id else None
    return successor if successor and not successor.trashed_at else None


def _withdraw_successor(draft: Draft, todo: Todo) -> None:
    successor = _successor(draft, todo)
    if successor and _tree_digest(draft, successor) != todo.next_digest:
        draft.remark(f"The next occurrence, {named(successor)}, was changed since, so it stays.")
        return
    if successor:
        for leaving in [successor, *draft.descendants(successor)]:
            draft.remove(leaving)
        draft.remark(f"The next occurrence, {named(successor)}, is removed.")
    todo.next_id = todo.next_digest = None


def _tree_digest(draft: Draft, root: Todo) -> str:
    tree = sorted((root, *draft.descendants(root)), key=lambda todo: todo.id)
    return digest(json.encode(list(map(_as_entered, tree))).decode())[:16]


def _as_entered(todo: Todo) -> Todo:
    """Without what changes though nobody touched it: saving gives a position, and a first zone pins the time."""
    entered = replace(todo, position=None, floating_for=None)
    if todo.series and todo.due_at:
        entered.due_at = todo.due_at.astimezone(ZoneInfo(todo.series.zone or "UTC")).replace(tzinfo=None)
        entered.series = replace(todo.series, zone=None)
    return entered


def _checklist(draft: Draft, parent: Todo) -> list[Todo]:
    """Each subtask once, as its latest occurrence under this parent, in the place of its first."""
    subtasks = {subtask.id: subtask for subtask in draft.subtasks(parent) if not subtask.trashed_at}
    successors = {subtask.next_id for subtask in subtasks.values()}
    checklist = []
    for first in subtasks.values():
        if first.id not in successors:
            latest = first
            while latest.next_id in subtasks:
                latest = subtasks[latest.next_id]
            checklist.append(latest)
    return checklist


def _fresh_copy(draft: Draft, todo: Todo, parent_id: str | None) -> Todo:
    twin = replace(todo, id=new_id(), parent_id=parent_id, position=None, added_by=None, added_at=draft.workspace.now)
    twin.next_id = twin.next_digest = None
    return draft.add(twin)


def _advance(draft: Draft, todo: Todo, occurrence: Occurrence) -> None:
    series = occurrence.series
    if todo.series and any(above.repeat for above in draft.ancestors(todo)):
        series = replace(series, ahead=max(0, todo.series.ahead + occurrence.days_moved))
    move_with_series(todo, occurrence.days_moved, draft.workspace.zone)
    todo.due_on, todo.due_at, todo.series = occurrence.due_on, occurrence.due_at, series


def _renew_checklist(draft: Draft, old: Todo, new: Todo, days: int) -> None:
    """Give `new` the subtasks of `old`, open and moved by `days`. When skipping, the two are one todo."""
    for latest in _checklist(draft, old):
        subtask = latest if new is old else _fresh_copy(draft, latest, new.id)
        subtask.completed_at = None
        moved = days
        if series := subtask.series:
            # Its own repeat may have taken it part of the way, or all of it.
            covered = min(series.ahead, max(0, days))
            moved -= covered
            subtask.series = replace(series, scheduled=add_days(series.scheduled, moved), ahead=series.ahead - covered)
        move_with_series(subtask, moved, draft.workspace.zone)
        _renew_checklist(draft, latest, subtask, moved)
