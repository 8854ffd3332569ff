"""Adding a todo, from nothing or as a copy of another. Other todos are named by id by now."""

from msgspec.structs import replace

from duebook.domain.edits import editing, lifecycle, people, scheduling
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.occurrences import NOT_HANDED_ON, fresh_copy, relink, renew_subtasks
from duebook.domain.errors import Refused
from duebook.domain.fields import blank
from duebook.domain.requests import NewTodo
from duebook.domain.text import distinct_tags
from duebook.domain.todo import Todo, new_id

_NOT_COPIED = ("completed_at", "cancelled", "someday", "streak", "excused", *NOT_HANDED_ON)


def add_todo(draft: Draft, item: NewTodo) -> Todo:
    """All but its `blocked_by`, which may name a todo that the same call adds later."""
    workspace = draft.workspace
    author, now = workspace.profile.user_id, workspace.now
    if item.new_id in draft.todos:
        raise Refused.of("new_id_taken")
    if item.copy_of:
        todo = _copy(draft, draft.require(item.copy_of), item)
    elif item.title:
        todo = draft.add(Todo(item.new_id or new_id(), workspace.default_list.id, "", added_by=author, added_at=now))
    else:
        raise Refused.of("title_required")
    todo.tags = distinct_tags(item.tags) or todo.tags
    editing.set_values(draft, todo, item)
    editing.set_dates(todo, item, workspace)
    if item.copy_of and item.start is None and scheduling.pause_end(draft.require(item.copy_of)):
        scheduling.keep_pause(todo, todo.start, workspace.today)
    editing.set_place(draft, todo, item)
    editing.set_order(draft, [todo], item)
    people.set_people(draft, todo, item)
    lifecycle.leave_skipped_date(draft, todo)
    for title in item.subtasks:
        draft.ancestors(
            draft.add(Todo(new_id(), todo.list_id, title, parent_id=todo.id, added_by=author, added_at=now))
        )
    editing.warn_about_dates(draft, todo, item)
    draft.warn_if_out_of_sight(workspace.lists[todo.list_id])
    return todo


def _copy(draft: Draft, source: Todo, item: NewTodo) -> Todo:
    workspace = draft.workspace
    copy = fresh_copy(draft, source, None)
    days = 0
    if item.due and (old_day := source.due_day(workspace.zone)):
        moved = replace(source)
        scheduling.set_due(moved, item.due, workspace)
        days = ((moved.due_day(workspace.zone) or old_day) - old_day).days
    copy.due_shift = copy.start_shift = 0
    scheduling.move_with_series(copy, days, workspace.zone)
    blank(copy, _NOT_COPIED)
    copies = {source.id: copy, **renew_subtasks(draft, source, copy, days, workspace.zone)}
    relink(draft, copies)

    # A template in an archived list, or in somebody else's, is copied to where the user works.
    home = workspace.lists[source.list_id]
    list_id = workspace.default_list.id if home.archived or home.role == "viewer" else home.id
    for each in copies.values():
        each.added_by, each.began_by = workspace.profile.user_id, None
        each.list_id = list_id
    if copy.repeat and not item.repeat:
        scheduling.begin_series(copy, item.due, workspace)
    if item.due and not source.due_day(workspace.zone) and any(each.due_on or each.due_at for each in copies.values()):
        draft.warn("copied_dates_as_they_are")
    return copy
