"""What holds after every change, undo and import included. The one write path calls `enforce` just before saving."""

from duebook.domain import limits
from duebook.domain.edits import links
from duebook.domain.edits.draft import Draft
from duebook.domain.edits.lifecycle import reopen_parents
from duebook.domain.edits.moves import follow_moves
from duebook.domain.edits.occurrences import hash_in
from duebook.domain.edits.placing import fit_sections
from duebook.domain.edits.scheduling import follow_zone, pin_to_zone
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
    links.drop_broken_links(draft, changed)
    links.refuse_cycles(draft, changed)
    for todo in changed:
        _fit_to_list(draft, todo)
        if todo.claimed_until and not (todo.is_open and _holder_can_write(draft, todo)):
            blank(todo, CLAIM_COLUMNS)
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
    """It lives in a list that exists, and only that list's members are assigned to it."""
    home, stored = draft.workspace.lists[todo.list_id], draft.stored_todos.get(todo.id)
    if home.deleted_at and not todo.trashed_at:
        raise Refused.of("belongs_in_deleted_list", todo=todo, list=home)
    if not (todo.assignee_id or todo.rotation):
        return
    members = draft.workspace.member_names(todo.list_id)
    stays_as_finished = todo.completed_at and stored and stored.list_id == todo.list_id
    if todo.assignee_id and todo.assignee_id not in members and not stays_as_finished:
        todo.assignee_id = None
        draft.warn("assignees_dropped", list=home)
    # Who leaves keeps their place in a rotation, in case they come back. Another list never knew them.
    is_new_here = stored.list_id != todo.list_id if stored else todo.added_by is not None
    if is_new_here and not set(todo.rotation) <= members.keys():
        todo.rotation, todo.turn = tuple(user_id for user_id in todo.rotation if user_id in members), 0


def _holder_can_write(draft: Draft, todo: Todo) -> bool:
    writers = [each.user_id for each in draft.workspace.lists[todo.list_id].members if each.role != "viewer"]
    return todo.claimed_user in (writers or [draft.workspace.profile.user_id])


def _follow_new_zone(draft: Draft) -> None:
    workspace, old_zone = draft.workspace, draft.stored_profile.timezone
    followed = stayed = 0
    for todo in draft.todos.values():
        home = workspace.lists[todo.list_id]
        if home.role != "viewer":
            pin_to_zone(todo, workspace)
        if old_zone and workspace.profile.timezone and len(home.members) <= 1:
            followed += follow_zone(todo, old_zone, workspace.zone) and todo.is_open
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
