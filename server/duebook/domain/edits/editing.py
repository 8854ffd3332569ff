"""Applying the fields that a caller gave to a todo, new or stored. Other todos are named by id by now."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from duebook.domain import limits
from duebook.domain.dates import add_days, resolve_day
from duebook.domain.edits import blocking, lifecycle, people, placing, scheduling, sections
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.occurrences import successor_of
from duebook.domain.edits.time_tracking import track_time
from duebook.domain.errors import Refused
from duebook.domain.fields import FIELDS, REPEAT_COLUMNS, blank
from duebook.domain.names import bare, key_meant
from duebook.domain.overdue import is_in_today, waits_until
from duebook.domain.repeats.rule import parse_rule
from duebook.domain.requests import SOMEDAY, TOP, Edit, Fields, Filter
from duebook.domain.text import fold_name
from duebook.domain.todo import Comment, Todo, new_id
from duebook.domain.workspace import Workspace

_ALWAYS_SET = ("title", "list", "after")
_COLUMNS_CLEARED = {field.name: field.columns for field in FIELDS if field.takes and field.name not in _ALWAYS_SET}
_COLUMNS_CLEARED["repeat"] = REPEAT_COLUMNS
CLEARABLE = (*_COLUMNS_CLEARED, "time", "snooze")


def set_values(draft: Draft, todo: Todo, given: Fields) -> None:
    todo.title = given.title or todo.title
    for name, value in given.plain.items():
        setattr(todo, name, value)
    has_seen_whole = isinstance(given, Edit) and "notes" in (given.was or ())
    if given.notes and (has_seen_whole or not is_truncated_notes(given.notes, todo.notes)):
        draft.need_notes(todo)
        todo.notes = given.notes


def set_dates(todo: Todo, given: Fields, workspace: Workspace) -> None:
    if given.due:
        scheduling.set_due(todo, given.due, workspace)
    if given.deadline is not None:
        todo.deadline = resolve_day(given.deadline, workspace.today)
    if given.start is not None:
        todo.start = None if given.start == SOMEDAY else resolve_day(given.start, workspace.today)
        todo.someday, todo.start_shift = given.start == SOMEDAY, 0
    if given.remind_at:
        scheduling.set_reminders(todo, given.remind_at, workspace)
    if given.repeat or given.repeat_from or given.rotate or given.if_missed or given.skip_dates:
        _set_repeat(todo, given, workspace)


def _set_repeat(todo: Todo, given: Fields, workspace: Workspace) -> None:
    if not (rule := given.repeat or todo.repeat):
        needing = [name for name in ("rotate", "if_missed", "skip_dates") if getattr(given, name)]
        if needing or given.repeat_from == "completion":
            raise Refused.of("needs_repeat", field=needing[0] if needing else "repeat_from")
        return
    if given.repeat_from:
        todo.repeat_from_completion = given.repeat_from == "completion"
    if todo.repeat_from_completion and (given.if_missed or len(parse_rule(rule).hours) > 1):
        raise Refused.of("completion_misses_nothing" if given.if_missed else "completion_has_one_time")
    todo.if_missed = None if todo.repeat_from_completion else given.if_missed or todo.if_missed
    if given.skip_dates:
        scheduling.set_skip_dates(todo, given.skip_dates, workspace.today)
    if given.repeat:
        scheduling.set_repeat(todo, rule, given.due, workspace)


def set_place(draft: Draft, todo: Todo, given: Fields) -> None:
    """The parent, the list and the section, each of which narrows the next. `set_order` follows."""
    anchor = draft.require(given.after) if given.after and given.after != TOP else None
    parent = draft.require(given.parent) if given.parent else anchor and draft.parent(anchor)
    section_before = todo.section
    if anchor is todo:
        raise Refused.of("after_itself", todo=todo)
    if anchor and anchor is parent:
        anchor = None
    elif anchor and draft.parent(anchor) is not parent:
        raise Refused.of("after_other_parent", todo=anchor)

    if beside := parent or anchor:
        home = draft.workspace.lists[beside.list_id]
        if given.list and draft.list_named(given.list) is not home:
            raise Refused.of("parent_in_other_list" if given.parent else "after_in_other_list", todo=beside, list=home)
        if isinstance(given, Edit) and home.id != todo.list_id and not (given.list or given.parent):
            raise Refused.of("after_would_move", todo=todo, anchor=beside, list=home)
        placing.move(draft, todo, home.id)
    elif given.list:
        placing.move(draft, todo, draft.list_named(given.list).id)

    if not given.parent and anchor and todo.id in draft.stored_todos and todo.parent_id != anchor.parent_id:
        draft.warn("now_subtask_too" if parent else "no_subtask_either", todo=todo, parent=parent)
    if parent:
        placing.put_under(draft, todo, parent)
    elif anchor:
        draft.set_parent(todo, None)
        todo.section = anchor.section
    if given.section:
        home = draft.workspace.lists[todo.list_id]
        section = sections.present_name(draft, home, given.section) or ""
        if anchor and not parent and bare(section) != bare(anchor.section or ""):
            raise Refused.of("after_in_other_section", anchor=anchor, section=given.section)
        if section and isinstance(given, Edit) and given.where and given.where.section:  # as if it were renamed
            sections.ensure_section(home, section, after=section_before)
        _set_section(draft, todo, section)
    elif isinstance(given, Edit) and given.after and not parent:
        _explain_sections(draft, todo, given, section_before)


def _explain_sections(draft: Draft, todo: Todo, edit: Edit, before: str | None) -> None:
    """`after` is often sent to put sections in order, which it cannot do."""
    if (
        edit.after == TOP
        and edit.where
        and edit.where == Filter(list=edit.where.list, section=edit.where.section or "")
    ):
        raise Refused.of("after_cannot_order_sections")
    if todo.section != before:
        draft.warn(
            "followed_into_section" if todo.section else "followed_out_of_section", todo=todo, section=todo.section
        )
    elif edit.after == TOP and todo.section:
        draft.warn("top_of_section", todo=todo, section=todo.section)


def set_order(draft: Draft, todos: Iterable[Todo], given: Fields) -> None:
    """All that one edit places at once, as each in turn would take time and digits for every one before it."""
    if not given.after:
        return
    is_first = given.after in (TOP, given.parent)
    by_list = defaultdict(list)
    for todo in todos:
        by_list[todo.list_id].append(todo)
    for together in by_list.values():
        placing.put_after(draft, together, None if is_first else draft.require(given.after))


def _set_section(draft: Draft, todo: Todo, name: str) -> None:
    above = [each for each in draft.ancestors(todo) if each.list_id == todo.list_id]
    if not above and fold_name(todo.section or "") != fold_name(name):
        todo.section = name or None
    elif above and bare(above[-1].section or "") != bare(name):
        draft.warn("stays_in_parents_section", todo=todo)


def warn_about_dates(draft: Draft, todo: Todo, given: Fields) -> None:
    """What a person would not assume of the dates as they now stand."""
    if todo.repeat and todo.remind_at and (given.repeat or given.remind_at):
        draft.warn("reminder_not_repeated")
    if not (day := todo.due_day(draft.workspace.zone)):
        return
    if todo.deadline and day > todo.deadline:
        draft.warn("due_after_deadline", todo=todo, deadline=todo.deadline)
    if (start := waits_until(todo, draft.todos, draft.workspace.lists[todo.list_id])) > max(day, draft.workspace.today):
        draft.warn("hidden_for_someday" if start == date.max else "hidden_until_start", todo=todo, start=start)


def check_edit(edit: Edit) -> None:
    """Refuse an edit that contradicts itself."""
    if edit.where and (edit.id or edit.find):
        raise Refused.of("not_both", one="id" if edit.id else "find", other="where")
    if edit.where and (edit.spent or edit.timer):
        raise Refused.of("not_both", one="spent" if edit.spent else "timer", other="where")
    if not (edit.id or edit.find or edit.where or edit.timer in ("stop", "discard")):
        raise Refused.of("target_required")
    if edit.where and edit.add_subtasks:
        raise Refused.of("not_both", one="subtasks", other="where")
    if edit.due and edit.shift_days:
        raise Refused.of("not_both", one="due", other="shift_days")
    if edit.deadline is not None and edit.shift_deadline:
        raise Refused.of("not_both", one="deadline", other="shift_deadline")
    if edit.on is not None and edit.status != "completed" and not (edit.spent or edit.timer == "stop"):
        raise Refused.of("on_needs_completed")
    for field in edit.clear:
        value = (edit.due and edit.due.has_time) if field == "time" else getattr(edit, field, edit.plain.get(field))
        if value not in (None, ()) and value is not False:
            raise Refused.of("set_and_cleared", field=field)


def apply_edit(draft: Draft, todo: Todo, edit: Edit) -> Todo | None:
    """Returns the next occurrence, when the edit completes a repeating todo."""
    workspace = draft.workspace
    was_closed = todo.completed_at is not None
    if edit.status == "trashed" and todo.trashed_at:
        return None
    if edit.status == "restored":
        lifecycle.restore(draft, todo)
    if reopening := edit.status == "open" and not todo.is_open:
        lifecycle.reopen(draft, todo)
    lifecycle.require_live(todo)
    _clear(draft, todo, edit.clear)
    set_values(draft, todo, edit)
    _reschedule(draft, todo, edit)
    set_place(draft, todo, edit)
    if "section" in edit.clear:
        _set_section(draft, todo, "")
    if not edit.where:  # its matches are put in order together
        set_order(draft, [todo], edit)
    people.set_people(draft, todo, edit)
    if edit.skip_dates or edit.repeat:
        lifecycle.leave_skipped_date(draft, todo)
    if edit.blocked_by:
        blocking.set_blockers(draft, todo, edit.blocked_by)
    if reopening:
        lifecycle.reopen_parents(draft, todo)
    if edit.add_tags or edit.remove_tags:
        _retag(todo, edit)
    if edit.append_notes:
        _append_notes(draft, todo, edit.append_notes)
    successor = None
    if edit.status == "completed":
        on = None if edit.on is None else resolve_day(edit.on, workspace.today)
        successor = lifecycle.complete(draft, todo, on, edit.through, from_reminder=edit.from_reminder)
    elif edit.status == "cancelled":
        lifecycle.cancel(draft, todo)
    elif edit.status == "trashed":
        lifecycle.trash(draft, todo)
    elif edit.status == "skipped":
        lifecycle.skip(draft, todo, if_possible=bool(edit.where))
    people.set_own_reminders(draft, todo, edit)
    if edit.after and is_in_today(todo, draft.todos, workspace.lists[todo.list_id], workspace.today, workspace.zone):
        draft.warn("after_leaves_today")
    add_remarks(draft, todo, edit, is_retry=was_closed and edit.status in ("completed", "cancelled"))
    return successor


def add_remarks(draft: Draft, todo: Todo, edit: Edit, *, is_retry: bool = False) -> None:
    """Its time and its comment, which describes that time if there is any."""
    if not track_time(draft, todo, edit, is_retry=is_retry) and edit.comment:
        add_comment(draft, todo, edit.comment, is_retry=is_retry)


def add_comment(draft: Draft, todo: Todo, text: str, *, is_retry: bool = False) -> None:
    """A closing that is sent again does not say the same twice."""
    workspace, shown = draft.workspace, limits.SHOWN_NOTES_CHARACTERS
    said = (workspace.profile.user_id, text[:shown])
    if is_retry and any((each.author_id, each.text[:shown]) == said for each in draft.comments_on(todo)):
        return
    if todo.comment_count >= (most := limits.COMMENTS):
        raise Refused.of("too_many_comments", most=most, todo=todo)
    draft.add_comment(Comment(new_id(), todo.id, text, workspace.profile.user_id, workspace.now))


def is_truncated_notes(given: str, notes: str | None) -> bool:
    shown = limits.SHOWN_NOTES_CHARACTERS
    return notes is not None and len(notes) > shown and given.rstrip("….").strip() == notes[:shown].rstrip("….").strip()


def _clear(draft: Draft, todo: Todo, fields: tuple[str, ...]) -> None:
    if "time" in fields:
        scheduling.drop_time(todo, draft.workspace.zone)
    if "parent" in fields:  # the draft indexes parents
        draft.set_parent(todo, None)
    for field in fields:
        blank(todo, _COLUMNS_CLEARED.get(field, ()))


def _reschedule(draft: Draft, todo: Todo, edit: Edit) -> None:
    workspace, due_before = draft.workspace, (todo.due_on, todo.due_at)
    last_done = None if todo.repeat_from_completion else scheduling.last_done(todo, workspace)
    drops_time = "time" in edit.clear
    if edit.series and todo.completed_at and not edit.where and (following := successor_of(draft, todo)):
        raise Refused.of("series_went_on", todo=todo, next=following)
    if edit.shift_days and (todo.due_on or todo.due_at or todo.start):
        scheduling.shift(todo, edit.shift_days, workspace.zone)
        if todo.remind_at and not edit.remind_at:
            draft.warn("reminders_not_shifted", todo=todo)
    elif edit.shift_days and edit.where and not (edit.shift_deadline and todo.deadline):
        draft.warn("some_not_shifted")
    elif edit.shift_days and not (edit.shift_deadline and todo.deadline):
        raise Refused.of("nothing_to_shift", todo=todo, days=edit.shift_days)
    if edit.shift_deadline and todo.deadline:
        todo.deadline = add_days(todo.deadline, edit.shift_deadline)
    elif edit.shift_deadline:
        draft.warn("some_without_deadline")
    series_before, pause = todo.series, scheduling.pause_end(todo)
    set_dates(todo, edit, workspace)
    day = todo.due_day(workspace.zone)
    if edit.due and edit.start is None and day and (todo.someday or (todo.start and todo.start > day)):
        blank(todo, _COLUMNS_CLEARED["start"])
        draft.warn("start_cleared", todo=todo)

    if todo.repeat_from_completion and last_done and todo.is_open and not (edit.due or edit.shift_days):
        scheduling.count_from_completion(todo, last_done, workspace)
        draft.warn("due_follows_completion", todo=todo, done=last_done, day=todo.due_day(workspace.zone))
    elif todo.repeat and not edit.repeat and day:
        if edit.series and (edit.due or edit.shift_days or drops_time):
            scheduling.move_series(todo, edit.due, workspace)
        elif drops_time or due_before != (todo.due_on, todo.due_at):
            draft.warn("only_this_occurrence")
    if todo.series != series_before and edit.start is None:
        scheduling.keep_pause(todo, pause, workspace.today)
    if due_before != (todo.due_on, todo.due_at) and not edit.where:
        dated = [each for each in draft.descendants(todo) if each.is_open and (each.due_on or each.due_at)]
        if dated:
            draft.warn("subtasks_keep_dates", todo=todo, subtasks=dated)
    moves = edit.due or edit.shift_days or edit.shift_deadline or edit.repeat or edit.remind_at
    if moves or edit.deadline is not None or edit.start is not None:
        warn_about_dates(draft, todo, edit)


def revise_date_warnings(draft: Draft) -> None:
    """Another edit of the same call may have moved what one edit left behind."""

    def stays(todo: Todo) -> bool:
        stored = draft.stored_todos.get(todo.id)
        return bool(stored and todo.is_open and (stored.due_on, stored.due_at) == (todo.due_on, todo.due_at))

    for key, warning in list(draft.warnings.items()):
        if warning.code == "subtasks_keep_dates":
            del draft.warnings[key]
            if left := list(filter(stays, warning.params["subtasks"])):
                draft.warn(warning.code, todo=warning.params["todo"], subtasks=left)
        elif warning.code == "reminders_not_shifted":
            todo = warning.params["todo"]
            if todo.remind_at != draft.stored_todos.get(todo.id, todo).remind_at:
                del draft.warnings[key]


def _retag(todo: Todo, edit: Edit) -> None:
    tags = {fold_name(tag): tag for tag in todo.tags}
    for removed in edit.remove_tags:
        tags.pop(key_meant(removed, tags) or "", None)
    for added in edit.add_tags:
        tags.setdefault(key_meant(added, tags) or fold_name(added), added)
    todo.tags = tuple(tags.values())
    if len(tags) > (most := limits.TAGS):
        raise Refused.of("too_many_tags", todo=todo, most=most)


def _append_notes(draft: Draft, todo: Todo, line: str) -> None:
    draft.need_notes(todo)
    todo.notes = f"{todo.notes}\n{line}" if todo.notes else line
    if len(todo.notes) > (most := limits.NOTES_CHARACTERS):
        raise Refused.of("notes_too_long", todo=todo, most=most)
