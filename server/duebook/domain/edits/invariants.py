"""What holds after every change, undo and import included. The one write path calls `enforce` just before saving."""

from collections.abc import Iterator

from duebook.domain import limits
from duebook.domain.edits import blocking
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.lifecycle import reopen_parents
from duebook.domain.edits.moves import follow_moves
from duebook.domain.edits.occurrences import hash_in
from duebook.domain.edits.pauses import record_pauses
from duebook.domain.edits.people import fit_people_to_list
from duebook.domain.edits.scheduling import follow_zone, pin_to_zone
from duebook.domain.edits.sections import fit_sections
from duebook.domain.edits.time_tracking import warn_of_trashed_time
from duebook.domain.errors import Refused
from duebook.domain.fields import CLAIM_COLUMNS, blank
from duebook.domain.todo import Todo


def enforce(draft: Draft) -> None:
    if draft.workspace.profile.timezone != draft.stored_profile.timezone:
        _follow_new_zone(draft)
    changed = draft.changed_todos()
    for todo in changed:
        for each in (todo, *draft.subtasks(todo)):
            detach_if_stray(draft, each)
    for todo in changed:
        for each in (todo, *draft.subtasks(todo)):
            if each.is_open and each.parent_id and each.id in draft.todos:
                reopen_parents(draft, each)

    changed = draft.changed_todos()
    fit_sections(draft, changed)
    blocking.drop_broken_links(draft, changed)
    blocking.refuse_cycles(draft, changed)
    for todo in changed:
        _fit_to_list(draft, todo)
        if not todo.completed_at:
            todo.completed_by = None
        if todo.claimed_until and not (todo.is_open and todo.claimed_user in draft.workspace.writers(todo.list_id)):
            blank(todo, CLAIM_COLUMNS)
    record_pauses(draft, changed)
    warn_of_trashed_time(draft, changed)
    follow_moves(draft, changed)
    for todo in changed:
        if todo.next_id in draft.new_occurrences and todo.next_id in draft.todos:
            todo.next_digest = hash_in(draft, draft.todos[todo.next_id])


def detach_if_stray(draft: Draft, todo: Todo) -> None:
    """A subtask that ended up outside its parent's list, or its parent's trash, stands on its own."""
    parent, stored = draft.parent(todo), draft.stored_todos.get(todo.id)
    if parent:
        is_stray = parent.list_id != todo.list_id or bool(parent.trashed_at and not todo.trashed_at)
    else:
        is_stray = todo.parent_id is not None
    if is_stray:
        draft.set_parent(todo, None)
        if stored and stored.parent_id and not todo.trashed_at:
            draft.warn("subtask_detached", todo=todo)


def _fit_to_list(draft: Draft, todo: Todo) -> None:
    home = draft.workspace.lists[todo.list_id]
    if home.deleted_at and not todo.trashed_at:
        raise Refused.of("belongs_in_deleted_list", todo=todo, list=home)
    if todo.assignee_id or todo.rotation or todo.notify or todo.snoozes:
        fit_people_to_list(draft, todo)


def _plain_subtasks(draft: Draft, todo: Todo) -> Iterator[Todo]:
    """At any depth, but without those that have a timed series of their own, and what lies under them."""
    for subtask in draft.subtasks(todo):
        if not (subtask.series and subtask.series.zone):
            yield from (subtask, *_plain_subtasks(draft, subtask))


def _follow_new_zone(draft: Draft) -> None:
    workspace, old_zone = draft.workspace, draft.stored_profile.timezone
    followed = stayed = 0
    for todo in draft.todos.values():
        home = workspace.lists[todo.list_id]
        if home.role != "viewer":
            pin_to_zone(todo, workspace)
        if old_zone and workspace.profile.timezone and len(home.members) <= 1:
            followed += follow_zone(todo, _plain_subtasks(draft, todo), old_zone, workspace.zone) and todo.is_open
        elif todo.is_open and todo.series and todo.series.zone == old_zone:
            stayed += 1
    if old_zone and workspace.profile.timezone:
        draft.warn("repeats_followed_zone", zone=workspace.zone.key, count=followed)
        if stayed:
            draft.warn("shared_repeats_stayed", count=stayed, zone=old_zone)


def check_notes_volume(characters: int) -> None:
    """A filter copies its text to every match, so a small request could otherwise rewrite gigabytes."""
    if characters > (most := limits.NOTES_CHARACTERS_IN_A_CALL):
        raise Refused.of("too_much_text", most=most)
