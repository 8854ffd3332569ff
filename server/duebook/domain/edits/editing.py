"""Applying the fields that a caller gave to a todo, new or stored."""

from duebook.domain import limits
from duebook.domain.dates import resolve_day
from duebook.domain.edits import lifecycle, scheduling
from duebook.domain.edits.draft import Draft, named
from duebook.domain.errors import Refused
from duebook.domain.requests import Edit, Fields
from duebook.domain.text import distinct_tags, fold_name, quoted
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace

_BLANKS: dict[str, dict[str, object]] = {
    "due": {"due_on": None, "due_at": None, "due_shift": 0},
    "time": {},  # needs the zone, so `_clear` does it
    "deadline": {"deadline": None},
    "start": {"start": None, "start_shift": 0},
    "priority": {"priority": None},
    "tags": {"tags": ()},
    "notes": {"notes": None},
    "repeat": {"repeat": None, "series": None, "repeat_from_completion": False},
    "repeat_from": {"repeat_from_completion": False},
    "remind": {"remind": None},
    "minutes": {"minutes": None},
    "parent": {},  # the draft indexes parents, so `_clear` does it
    "assignee": {"assignee_id": None},
}
CLEARABLE = tuple(_BLANKS)


def set_values(todo: Todo, given: Fields) -> None:
    """The fields that mean the same in any account."""
    todo.title = given.title or todo.title
    todo.priority = given.priority or todo.priority
    todo.remind = given.remind or todo.remind
    todo.minutes = given.minutes or todo.minutes
    if given.notes and not _is_cut_form(given.notes, todo.notes):
        todo.notes = given.notes


def set_dates(todo: Todo, given: Fields, workspace: Workspace) -> None:
    if given.due:
        scheduling.set_due(todo, given.due, workspace)
    if given.deadline is not None:
        todo.deadline = resolve_day(given.deadline, workspace.today)
    if given.start is not None:
        todo.start, todo.start_shift = resolve_day(given.start, workspace.today), 0
    todo.repeat = given.repeat or todo.repeat
    if given.repeat_from == "completion" and not todo.repeat:
        raise Refused('`repeat_from` needs a `repeat`, such as "FREQ=MONTHLY;INTERVAL=3".')
    if given.repeat_from:
        todo.repeat_from_completion = given.repeat_from == "completion"
    if given.repeat:
        scheduling.begin_series(todo, given.due, workspace)


def set_place(draft: Draft, todo: Todo, given: Fields) -> None:
    """The parent, the list and the assignee, each of which narrows the next."""
    if given.parent:
        parent = draft.require(given.parent)
        home = draft.workspace.lists[parent.list_id]
        if given.list and draft.workspace.find_list(given.list) is not home:
            raise Refused(f"A subtask lives in its parent's list, {quoted(home.name)}. Leave out `list`, or `parent`.")
        if todo.parent_id != parent.id:
            lifecycle.require_live(parent)
            if parent.completed_at and not todo.completed_at:
                raise Refused(f'The parent {named(parent)} is completed. Reopen it first, with status "open".')
            draft.set_parent(todo, parent.id)
            draft.check_nesting(todo)
        lifecycle.move(draft, todo, home.id)
    elif given.list:
        lifecycle.move(draft, todo, draft.list_named(given.list).id)
    if given.assignee:
        todo.assignee_id = draft.workspace.require_member(todo.list_id, given.assignee)


def check_edit(edit: Edit) -> None:
    """Refuse an edit that contradicts itself."""
    if edit.where and (edit.id or edit.find):
        raise Refused(f"Give `{'id' if edit.id else 'find'}` or `where`, not both.")
    if not (edit.id or edit.find or edit.where):
        raise Refused("Give `id`, `find`, or a `where` with at least one condition.")
    if edit.due and edit.shift_days:
        raise Refused("Give `due` or `shift_days`, not both.")
    for field in edit.clear:
        sets_it = bool(edit.due and edit.due.at) if field == "time" else getattr(edit, field, None) is not None
        if sets_it:
            raise Refused(f"`{field}` is both set and cleared. Send only one of the two.")


def apply_edit(draft: Draft, todo: Todo, edit: Edit) -> Todo | None:
    """Returns the next occurrence, when the edit completes a repeating todo."""
    reopening = edit.status == "open" and not todo.is_open
    if reopening:
        lifecycle.reopen(draft, todo)
    lifecycle.require_live(todo)
    _clear(draft, todo, edit.clear)
    set_values(todo, edit)
    if edit.shift_days:
        _shift(draft, todo, edit, edit.shift_days)
    set_dates(todo, edit, draft.workspace)
    set_place(draft, todo, edit)
    if reopening:
        lifecycle.reopen_parents(draft, todo)
    if edit.add_tags or edit.remove_tags:
        _retag(todo, edit)
    if edit.append_notes:
        todo.notes = f"{todo.notes}\n{edit.append_notes}" if todo.notes else edit.append_notes
        if len(todo.notes) > limits.NOTES_CHARACTERS:
            raise Refused(f"The notes of {named(todo)} would pass the limit of {limits.NOTES_CHARACTERS:,} characters.")
    if edit.status == "skipped":
        if edit.where and not lifecycle.can_skip(draft, todo):
            draft.remark("Todos with no next date to go to were not skipped.")
        else:
            lifecycle.skip(draft, todo)
    return lifecycle.complete(draft, todo) if edit.status == "completed" else None


def _is_cut_form(given: str, notes: str | None) -> bool:
    shown = limits.SHOWN_NOTES_CHARACTERS
    return notes is not None and len(notes) > shown and given.rstrip("….").strip() == notes[:shown].rstrip("….").strip()


def _clear(draft: Draft, todo: Todo, fields: tuple[str, ...]) -> None:
    for field in fields:
        for column, blank in _BLANKS[field].items():
            setattr(todo, column, blank)
    if "time" in fields:
        scheduling.drop_time(todo, draft.workspace.zone)
    if "parent" in fields:
        draft.set_parent(todo, None)


def _shift(draft: Draft, todo: Todo, edit: Edit, days: int) -> None:
    if todo.due_on or todo.due_at or todo.start:
        scheduling.shift(todo, days, draft.workspace.zone)
    elif edit.where:
        draft.remark("Todos without a due or start were not shifted. A deadline moves only when it is set.")
    else:
        raise Refused(f'{named(todo)} has no due or start to shift. Set `due` instead, such as "{days:+}d".')


def _retag(todo: Todo, edit: Edit) -> None:
    removed = set(map(fold_name, edit.remove_tags))
    todo.tags = distinct_tags([*(tag for tag in todo.tags if fold_name(tag) not in removed), *edit.add_tags])
    if len(todo.tags) > limits.TAGS:
        raise Refused(f"{named(todo)} would pass the limit of {limits.TAGS} tags.")
