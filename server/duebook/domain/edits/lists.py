"""Editing a list's own fields, and using a list again as a copy."""

from collections.abc import Iterable

from msgspec.structs import replace

from duebook.domain import limits
from duebook.domain.dates import DueSpec, add_days, instant, resolve_day
from duebook.domain.edits import scheduling, sections
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.editing import apply_edit, is_truncated_notes
from duebook.domain.edits.placing import in_manual_order
from duebook.domain.errors import BadRepeat, Refused
from duebook.domain.fields import PLAIN_FIELDS, blank
from duebook.domain.repeats.recurrence import days_from
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.requests import SOMEDAY, Edit, ListEdit
from duebook.domain.todo import Series, Todo, TodoList, new_id
from duebook.domain.workspace import Workspace

CLEARABLE = ("notes", "start", "folder")

_COPIED = ("notes", "tags", "section", *(field.name for field in PLAIN_FIELDS if field.name != "remind"))


def apply_list_edit(draft: Draft, home: TodoList, given: ListEdit) -> None:
    """What is already so is no error, so that a retry succeeds."""
    for field in given.clear:
        if getattr(given, field) is not None:
            raise Refused.of("set_and_cleared", field=field)
    if given.list and given.name and given.name != home.name:
        _rename(draft, home, given.name)
    if given.cancel_todos or given.move_todos_to:
        _settle_open_todos(draft, home, given)
    if given.archived not in (None, home.archived):
        home.archived = not home.archived
        hides_todos = draft.open_counts()[home.id] if home.archived else 0
        draft.warn(
            "list_archived_with_todos" if hides_todos else "list_archived" if home.archived else "list_unarchived",
            list=home,
            count=hides_todos,
        )
    if given.muted not in (None, home.muted):
        home.muted = not home.muted
        draft.warn("list_muted" if home.muted else "list_unmuted", list=home)
    if given.folder or "folder" in given.clear:
        _file(draft, home, given.folder)
    if given.start is not None or "start" in given.clear:
        _hold(draft, home, given)
    if given.notes or given.append_notes or "notes" in given.clear:
        _write_notes(draft, home, given)
    _edit_sections(draft, home, given)


def _rename(draft: Draft, home: TodoList, name: str) -> None:
    if (other := draft.workspace.list_called(name)) and other is not home:
        raise Refused.of("list_name_taken", name=other.name)
    draft.warn("list_renamed", old=home.name, name=name)
    home.name = name
    draft.workspace.lists_changed()


def _settle_open_todos(draft: Draft, home: TodoList, given: ListEdit) -> None:
    """The draft holds them all. Subtasks follow their parents."""
    todos = [todo for todo in draft.todos.values() if todo.list_id == home.id and todo.is_open and not todo.parent_id]
    for todo in todos:
        apply_edit(draft, todo, Edit(list=given.move_todos_to) if given.move_todos_to else Edit(status="cancelled"))
        if given.move_todos_to and todo.list_id == home.id:
            raise Refused.of("moved_to_itself", list=home)


def file_new_lists(draft: Draft, list_ids: Iterable[str], folder: str) -> None:
    """Of these lists, those that the change made. The others stay where the user put them."""
    for home in (draft.workspace.lists[list_id] for list_id in dict.fromkeys(list_ids)):
        if home.id not in draft.stored_lists:
            _file(draft, home, folder)
        elif not home.folder or home.folder != draft.workspace.find_folder(folder):
            draft.warn("only_new_lists_filed", list=home)


def _file(draft: Draft, home: TodoList, folder: str | None) -> None:
    home.folder = None  # so that a folder's only list can respell it
    home.folder = folder and (draft.workspace.find_folder(folder) or folder)
    draft.warn("list_in_folder" if folder else "list_in_no_folder", list=home, folder=home.folder)


def _hold(draft: Draft, home: TodoList, given: ListEdit) -> None:
    today = draft.workspace.today
    home.someday = given.start == SOMEDAY
    home.start = None if given.start is None or given.start == SOMEDAY else resolve_day(given.start, today)
    is_on_hold = home.start and home.start > today
    draft.warn(
        "list_for_someday" if home.someday else "list_on_hold" if is_on_hold else "list_not_on_hold",
        list=home,
        start=home.start,
    )


def _write_notes(draft: Draft, home: TodoList, given: ListEdit) -> None:
    draft.need("list_notes", home.id)
    if "notes" in given.clear or (given.notes and not is_truncated_notes(given.notes, home.notes)):
        home.notes = given.notes
    if given.append_notes:
        home.notes = f"{home.notes}\n{given.append_notes}" if home.notes else given.append_notes
    if len(home.notes or "") > (most := limits.NOTES_CHARACTERS):
        raise Refused.of("notes_too_long", todo=home, most=most)
    draft.warn("list_notes_saved", list=home, count=len(home.notes or ""))


def _edit_sections(draft: Draft, home: TodoList, given: ListEdit) -> None:
    before = home.sections
    for name in given.remove_sections:
        if section := sections.find_section(home, name):
            sections.rename_section(draft, home, section, None)
    if given.rename_section:
        old, new = given.rename_section
        if sections.find_section(home, old) or new not in home.sections:
            sections.rename_section(draft, home, sections.require_section(home, old), new)
    sections.put_first(home, list(sections.present_names(draft, home, given.sections)))
    if home.sections != before or given.remove_sections:
        draft.warn("sections_now" if home.sections else "no_sections_now", list=home, sections=home.sections)


def copy_list(draft: Draft, source: TodoList, home: TodoList) -> None:
    """Fills a new list from one whose todos the draft holds: all open, each series once, and with no other dates."""
    draft.need("list_notes", source.id)
    home.notes, home.sections, home.folder = source.notes, source.sections, source.folder
    live = {todo.id: todo for todo in draft.todos.values() if todo.list_id == source.id and not todo.trashed_at}
    if len(live) > (most := limits.TODOS_MADE_IN_A_CALL):
        raise Refused.of("too_many_copies", most=most)
    copies: dict[str, Todo] = {}
    for todo in in_manual_order(draft, live.values()):
        has_gone_on = todo.next_id in live or (todo.next_id and todo.completed_at)
        if not (todo.cancelled or has_gone_on) and (not todo.parent_id or todo.parent_id in copies):
            copies[todo.id] = draft.add(
                _fresh(draft, todo, home, copies[todo.parent_id].id if todo.parent_id else None)
            )
    for todo_id, copy in copies.items():
        copy.blocked_by = tuple(copies[each].id for each in live[todo_id].blocked_by if each in copies)
    draft.warn("list_copied", source=source)


def _fresh(draft: Draft, todo: Todo, home: TodoList, parent_id: str | None) -> Todo:
    workspace = draft.workspace
    draft.need_notes(todo)
    copy = Todo(
        new_id(),
        home.id,
        todo.title,
        parent_id=parent_id,
        added_by=workspace.profile.user_id,
        added_at=workspace.now,
        **{column: getattr(todo, column) for column in _COPIED},
    )
    if todo.series:
        copy.repeat, copy.repeat_from_completion, copy.if_missed = (
            todo.repeat,
            todo.repeat_from_completion,
            todo.if_missed,
        )
        try:
            _begin_again(copy, todo.series, workspace)
        except BadRepeat:  # it has ended
            blank(copy, ("repeat", "repeat_from_completion", "if_missed", "series", "due_on", "due_at"))
    return copy


def _begin_again(copy: Todo, original: Series, workspace: Workspace) -> None:
    """On the original's first date that is still to come, as a rule alone may not say which weekday or day it means."""
    assert copy.repeat
    rule, today = parse_rule(copy.repeat), workspace.today
    last_time = max(rule.hours, default=original.at)
    has_passed = last_time is not None and instant(today, last_time, workspace.zone) <= workspace.now
    earliest = add_days(today, has_passed)
    first, interval = (earliest, 1) if copy.repeat_from_completion else (original.first, rule.interval)
    day = next(days_from(rule.pattern, interval, first, max(first, earliest)), earliest)
    scheduling.set_due(copy, due := DueSpec(day, None if rule.hours else original.at), workspace)
    scheduling.begin_series(copy, due, workspace)
    if copy.series and not copy.repeat_from_completion:  # the 31st stays the 31st, though it begins in February
        copy.series = replace(copy.series, first=first)
