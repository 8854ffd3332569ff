"""Who a todo is assigned to, whose turn it is, who else is reminded of it, and each person's snooze."""

from msgspec.structs import replace

from duebook.domain.dates import resolve_moment
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.requests import EVERYONE, Edit, Fields
from duebook.domain.text import fold
from duebook.domain.todo import Todo
from duebook.domain.workspace import Workspace


def set_people(draft: Draft, todo: Todo, given: Fields) -> None:
    workspace = draft.workspace
    if given.assignee:
        todo.assignee_id = _require_writer(workspace, todo, workspace.require_member(todo.list_id, given.assignee))
    if given.rotate:
        todo.rotation = tuple(dict.fromkeys(workspace.require_member(todo.list_id, name) for name in given.rotate))
        _start_rotation(draft, todo, keeps_assignee=bool(given.assignee))
    if given.notify:
        names = [name for name in given.notify if fold(name) != EVERYONE]
        users = tuple(dict.fromkeys(workspace.require_member(todo.list_id, name) for name in names))
        todo.notify_everyone = len(names) < len(given.notify)
        todo.notify = () if todo.notify_everyone else users


def _require_writer(workspace: Workspace, todo: Todo, user_id: str) -> str:
    if user_id not in workspace.writers(todo.list_id):
        name = workspace.member_names(todo.list_id)[user_id]
        raise Refused.of("viewer_not_assignable", name=name, list=workspace.lists[todo.list_id])
    return user_id


def _start_rotation(draft: Draft, todo: Todo, *, keeps_assignee: bool) -> None:
    workspace = draft.workspace
    able = [user_id for user_id in todo.rotation if user_id in workspace.writers(todo.list_id)]
    first = able[0] if able else _require_writer(workspace, todo, todo.rotation[0])
    todo.assignee_id = todo.assignee_id if keeps_assignee else first
    # With a stand-in as the assignee, the first of the rotation comes next.
    todo.turn = todo.rotation.index(todo.assignee_id) if todo.assignee_id in todo.rotation else len(todo.rotation) - 1
    if len(able) < len(todo.rotation):
        draft.warn("viewers_take_no_turn")
    elif len(able) == 1:
        draft.warn("rotation_of_one")


def pass_turn(workspace: Workspace, todo: Todo) -> None:
    """On from whose turn it was, whoever covered it. Viewers and former members are passed over."""
    writers, rotation = workspace.writers(todo.list_id), todo.rotation
    for step in range(1, len(rotation) + 1):
        if rotation[turn := (todo.turn + step) % len(rotation)] in writers:
            todo.turn, todo.assignee_id = turn, rotation[turn]
            return


def set_own_reminders(draft: Draft, todo: Todo, edit: Edit) -> None:
    workspace, me = draft.workspace, draft.workspace.profile.user_id
    if edit.snooze:
        todo.snoozes = (todo.snoozes or {}) | {me: resolve_moment(edit.snooze, workspace.now, workspace.zone)}
    elif "snooze" in edit.clear:
        todo.snoozes = {user: until for user, until in (todo.snoozes or {}).items() if user != me} or None
    if edit.leave_notify:
        if todo.notify_everyone:
            draft.warn("notify_names_the_others")
        todo.notify, todo.notify_everyone = _notified_but_me(workspace, todo), False


def _notified_but_me(workspace: Workspace, todo: Todo) -> tuple[str, ...]:
    members = workspace.member_names(todo.list_id)
    notified = members if todo.notify_everyone else todo.notify
    return tuple(user_id for user_id in notified if user_id in members and user_id != workspace.profile.user_id)


def as_personal(workspace: Workspace, todo: Todo, edit: Edit) -> Edit | None:
    """What a viewer may do: snooze, and take themselves out of `notify`. None if the edit does anything else."""
    own = Edit(id=edit.id, find=edit.find, where=edit.where, was=edit.was, snooze=edit.snooze)
    if replace(edit, leave_notify=False, notify=(), clear=()) != own or set(edit.clear) - {"notify", "snooze"}:
        return None
    replaces = bool(edit.notify) or "notify" in edit.clear
    named = {workspace.find_member(todo.list_id, name) for name in edit.notify}
    if replaces and named != set(_notified_but_me(workspace, todo)):
        return None
    own = replace(own, leave_notify=edit.leave_notify or replaces, clear=tuple({"snooze"} & {*edit.clear}))
    return own if own.snooze or own.leave_notify or own.clear else None


def fit_people_to_list(draft: Draft, todo: Todo) -> None:
    """Only a list's members are named on its todos, and only those who can write are assigned."""
    workspace, stored = draft.workspace, draft.stored_todos.get(todo.id)
    members = workspace.member_names(todo.list_id)
    is_new_here = stored.list_id != todo.list_id if stored else todo.added_by is not None
    # Finished work keeps its assignee, and so does a viewer who was assigned before viewers could not be.
    is_kept = (
        stored and not is_new_here and (todo.completed_at or todo.assignee_id in {stored.assignee_id} & {*members})
    )
    if todo.assignee_id and not is_kept and todo.assignee_id not in workspace.writers(todo.list_id):
        todo.assignee_id = None
        draft.warn("assignees_dropped", list=workspace.lists[todo.list_id])
    # Who leaves keeps their place in a rotation, in case they come back. Another list never knew them.
    if is_new_here and not set(todo.rotation) <= members.keys():
        todo.rotation = tuple(user_id for user_id in todo.rotation if user_id in members)
        todo.turn = todo.rotation.index(todo.assignee_id) if todo.assignee_id in todo.rotation else 0
        draft.warn("rotation_shrank", todo=todo, list=workspace.lists[todo.list_id])
    if not set(todo.notify) <= members.keys():
        todo.notify = tuple(user_id for user_id in todo.notify if user_id in members)
        if is_new_here:
            draft.warn("notified_dropped", list=workspace.lists[todo.list_id])
    if todo.snoozes:
        # A snooze ends when the due moves, unless the same change set it.
        # One that follows its owner to a new zone keeps its time on their clock, so to them it has not moved.
        stays = workspace.profile.timezone == draft.stored_profile.timezone
        has_moved = stored and stays and (stored.due_on, stored.due_at) != (todo.due_on, todo.due_at)
        ended = (stored.snoozes if stored and has_moved else None) or {}
        kept = {user: until for user, until in todo.snoozes.items() if user in members and ended.get(user) != until}
        todo.snoozes = kept or None
