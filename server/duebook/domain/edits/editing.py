"""Applying the fields that a caller gave to a todo, new or stored. Other todos are named by id by now."""

from collections import defaultdict
from collections.abc import Iterable

from duebook.domain import limits
from duebook.domain.dates import add_days, resolve_day
from duebook.domain.edits import lifecycle, links, placing, scheduling
from duebook.domain.edits.draft import Draft, named
from duebook.domain.edits.occurrences import successor_of
from duebook.domain.errors import Refused, over_limit
from duebook.domain.fields import FIELDS, blank
from duebook.domain.names import bare, key_meant
from duebook.domain.requests import SOMEDAY, TOP, Edit, Fields
from duebook.domain.text import fold_name, quoted
from duebook.domain.todo import Comment, Todo, new_id
from duebook.domain.workspace import Workspace

_COLUMNS_CLEARED = {field.name: field.columns for field in FIELDS if field.takes and field.clearable}
_COLUMNS_CLEARED["repeat"] += ("repeat_from_completion",)
CLEARABLE = (*_COLUMNS_CLEARED, "time")


def set_values(draft: Draft, todo: Todo, given: Fields) -> None:
    todo.title = given.title or todo.title
    for name, value in given.plain.items():
        setattr(todo, name, value)
    if given.notes and not _is_cut_form(given.notes, todo.notes):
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
    todo.repeat = given.repeat or todo.repeat
    if not todo.repeat and (given.repeat_from == "completion" or given.rotate):
        needing = "rotate" if given.rotate else "repeat_from"
        raise Refused(f'`{needing}` needs a `repeat`, such as "FREQ=WEEKLY".', "bad_repeat")
    if given.repeat_from:
        todo.repeat_from_completion = given.repeat_from == "completion"
    if given.repeat:
        scheduling.begin_series(todo, given.due, workspace)


def set_place(draft: Draft, todo: Todo, given: Fields) -> None:
    """The parent, the list and the section, each of which narrows the next. `set_order` follows."""
    anchor = draft.require(given.after) if given.after and given.after != TOP else None
    parent = draft.require(given.parent) if given.parent else anchor and draft.parent(anchor)
    if anchor is todo:
        raise Refused(f"{named(todo)} cannot come after itself.")
    if anchor and anchor is parent:
        anchor = None
    elif anchor and draft.parent(anchor) is not parent:
        raise Refused(f"{named(anchor)} is not a subtask of that `parent`. Leave out `after`, or `parent`.")

    if beside := parent or anchor:
        home = draft.workspace.lists[beside.list_id]
        if given.list and draft.list_named(given.list) is not home:
            other = "parent" if given.parent else "after"
            rule = "A subtask lives in its parent's list" if given.parent else f"{named(beside)} is in another list"
            raise Refused(f"{rule}, {quoted(home.name)}. Leave out `list`, or `{other}`.")
        placing.move(draft, todo, home.id)
    elif given.list:
        placing.move(draft, todo, draft.list_named(given.list).id)

    if not given.parent and anchor and todo.id in draft.stored_todos and todo.parent_id != anchor.parent_id:
        draft.remark(
            f"{named(todo)} is now {f'a subtask of {named(parent)}' if parent else 'no subtask'}, like "
            "the todo it follows."
        )
    if parent:
        placing.put_under(draft, todo, parent)
    elif anchor:
        draft.set_parent(todo, None)
        todo.section, todo.section_rank = anchor.section, anchor.section_rank
    if given.section:
        _set_section(draft, todo, given.section)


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
        todo.section, todo.section_rank = name, None
    elif above and bare(above[-1].section or "") != bare(name):
        draft.remark(f'{named(todo)} stays in its parent\'s section. Move the parent, or send clear: ["parent"] too.')


def set_people(draft: Draft, todo: Todo, given: Fields) -> None:
    workspace = draft.workspace
    if given.assignee:
        todo.assignee_id = workspace.require_member(todo.list_id, given.assignee)
    if given.rotate:
        todo.rotation = tuple(dict.fromkeys(workspace.require_member(todo.list_id, name) for name in given.rotate))
        todo.assignee_id = todo.assignee_id if given.assignee else todo.rotation[0]
        # With a stand-in as the assignee, the first of the rotation comes next.
        todo.turn = (
            todo.rotation.index(todo.assignee_id) if todo.assignee_id in todo.rotation else len(todo.rotation) - 1
        )
        if len(todo.rotation) == 1:
            draft.remark("`rotate` names only one member, so every turn is theirs.")


def remark_on_dates(draft: Draft, todo: Todo, given: Fields) -> None:
    """What a person would not assume of the dates as they now stand."""
    if todo.repeat and todo.remind_at and (given.repeat or given.remind_at):
        draft.remark(
            "`remind_at` rings for this occurrence only. To ring before each one, give the due a time and set `remind`."
        )
    if not (todo.deadline or todo.start or todo.someday) or not (day := todo.due_day(draft.workspace.zone)):
        return
    if todo.deadline and day > todo.deadline:
        draft.remark(f"{named(todo)} is now due after its deadline, {todo.deadline}.")
    if todo.someday or (todo.start and todo.start > day):
        until = "its start, someday, is cleared" if todo.someday else f"its start, {todo.start}"
        draft.remark(f"{named(todo)} stays off the agenda until {until}.")


def check_edit(edit: Edit) -> None:
    """Refuse an edit that contradicts itself."""
    if edit.where and (edit.id or edit.find):
        raise Refused(f"Give `{'id' if edit.id else 'find'}` or `where`, not both.")
    if not (edit.id or edit.find or edit.where):
        raise Refused("Give `id`, `find`, or a `where` with at least one condition.")
    if edit.due and edit.shift_days:
        raise Refused("Give `due` or `shift_days`, not both.")
    if edit.deadline is not None and edit.shift_deadline:
        raise Refused("Give `deadline` or `shift_deadline`, not both.")
    if edit.on is not None and edit.status != "completed":
        raise Refused('`on` is the day of a completion: send it with status "completed".')
    for field in edit.clear:
        value = (edit.due and edit.due.has_time) if field == "time" else getattr(edit, field, edit.plain.get(field))
        if value not in (None, ()) and value is not False:
            raise Refused(f"`{field}` is both set and cleared. Send only one of the two.")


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
    set_people(draft, todo, edit)
    if edit.blocked_by:
        links.set_blockers(draft, todo, edit.blocked_by)
    if reopening:
        lifecycle.reopen_parents(draft, todo)
    if edit.add_tags or edit.remove_tags:
        _retag(todo, edit)
    if edit.append_notes:
        _append_notes(draft, todo, edit.append_notes)
    successor = None
    if edit.status == "completed":
        successor = lifecycle.complete(draft, todo, None if edit.on is None else resolve_day(edit.on, workspace.today))
    elif edit.status == "cancelled":
        lifecycle.cancel(draft, todo)
    elif edit.status == "trashed":
        lifecycle.trash(draft, todo)
    elif edit.status == "skipped" and edit.where and not lifecycle.can_skip(draft, todo):
        draft.remark("Todos with no next date to go to were not skipped.")
    elif edit.status == "skipped":
        lifecycle.skip(draft, todo)
    if edit.comment:
        add_comment(draft, todo, edit.comment, is_retry=was_closed and edit.status in ("completed", "cancelled"))
    return successor


def add_comment(draft: Draft, todo: Todo, text: str, *, is_retry: bool = False) -> None:
    """A closing that is sent again does not say the same twice."""
    workspace, shown = draft.workspace, limits.SHOWN_NOTES_CHARACTERS
    said = (workspace.profile.user_id, text[:shown])
    if is_retry and any((each.author_id, each.text[:shown]) == said for each in draft.comments_on(todo)):
        return
    if todo.comment_count >= (most := limits.COMMENTS):
        raise over_limit("comments", most, f"A todo has at most {most} comments, and {named(todo)} has them all.")
    draft.add_comment(Comment(new_id(), todo.id, text, workspace.profile.user_id, workspace.now))


def _is_cut_form(given: str, notes: str | None) -> bool:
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
    if edit.series and todo.completed_at and not edit.where and (following := successor_of(draft, todo)):
        raise Refused(f"{named(todo)} is closed, and its series goes on with {following.id}. Send that `id` instead.")
    if edit.shift_days and (todo.due_on or todo.due_at or todo.start):
        scheduling.shift(todo, edit.shift_days, workspace.zone)
    elif edit.shift_days and edit.where:
        draft.remark("Todos without a due or start were not shifted. Only `shift_deadline` shifts a deadline.")
    elif edit.shift_days:
        raise Refused(f'{named(todo)} has no due or start to shift. Set `due` instead, such as "{edit.shift_days:+}d".')
    if edit.shift_deadline and todo.deadline:
        todo.deadline = add_days(todo.deadline, edit.shift_deadline)
    elif edit.shift_deadline:
        draft.remark("Todos without a deadline still have none.")
    set_dates(todo, edit, workspace)
    if edit.snooze:
        scheduling.snooze(todo, edit.snooze, workspace)

    if todo.repeat and not edit.repeat and (todo.due_on or todo.due_at):
        if edit.series and (edit.due or edit.shift_days):
            scheduling.move_series(todo, edit.due, workspace)
        elif due_before != (todo.due_on, todo.due_at):
            draft.remark(
                "Only this occurrence of a repeat moved. To move the whole series, send the due with series: true."
            )
    moves = edit.due or edit.shift_days or edit.shift_deadline or edit.repeat or edit.remind_at
    if moves or edit.deadline is not None or edit.start is not None:
        remark_on_dates(draft, todo, edit)


def _retag(todo: Todo, edit: Edit) -> None:
    tags = {fold_name(tag): tag for tag in todo.tags}
    for removed in edit.remove_tags:
        tags.pop(key_meant(removed, tags) or "", None)
    for added in edit.add_tags:
        tags.setdefault(key_meant(added, tags) or fold_name(added), added)
    todo.tags = tuple(tags.values())
    if len(tags) > (most := limits.TAGS):
        raise over_limit("tags", most, f"{named(todo)} would pass the limit of {most} tags.")


def _append_notes(draft: Draft, todo: Todo, line: str) -> None:
    draft.need_notes(todo)
    todo.notes = f"{todo.notes}\n{line}" if todo.notes else line
    if len(todo.notes) > (most := limits.NOTES_CHARACTERS):
        raise over_limit("characters", most, f"The notes of {named(todo)} would pass the limit of {most:,} characters.")
