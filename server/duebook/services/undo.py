"""Undoing a change."""

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import LATEST_CHANGE, Loaded, Search, Selection
from duebook.domain import limits
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.history.kinds import SETTINGS
from duebook.domain.history.record import UndoTarget
from duebook.domain.history.undoing import revert
from duebook.domain.messages import Message
from duebook.domain.requests import Filter
from duebook.domain.todo import Todo
from duebook.services.read_history import describe
from duebook.services.write import ZONED_TODOS, NotSearched, Outcome, Write, write


async def undo(repository: Repository, change_id: str | None, *, preview: bool = False) -> Outcome:
    """The first warning says what was undone.

    If it was an add or an import, the next names later work that goes with it.
    """

    def edit(loaded: Loaded, record: ChangeRecord) -> None:
        draft, target = loaded.draft, loaded.undo
        if target and target.precedes_irreversible_step and not change_id:
            raise Refused.of("undo_irreversible")
        if not (target and target.parts):
            raise Refused.of("change_gone" if change_id else "nothing_to_undo", change=(change_id or "")[:20])
        first, description = target.parts[0], describe(draft.workspace, target.parts)
        later_work = [] if first.undone else _worked_on_since(draft, target)
        if not (change_id or preview):
            _check_it_is_meant(draft, target, description, later_work)
        if "timezone" in first.after.get(SETTINGS.prefix, ()) and ZONED_TODOS not in loaded.found:
            raise NotSearched(ZONED_TODOS)
        _need_old_blockers(loaded, target)

        if not first.undone:
            revert(draft, target, as_far_as_possible=not change_id)
            # Even with nothing left to revert it must count as undone, or undoing earlier ones would never get past it.
            if draft.differs() or first.undoes or not change_id or any(part.before for part in target.parts):
                _note_in_its_lists(draft, target)
        verdict = Message(
            "already_undone"
            if first.undone
            else "nothing_left_to_revert"
            if not draft.differs()
            else "would_undo"
            if preview
            else "undid",
            description=description,
        )
        opening = [verdict, _later_work(later_work)] if later_work else [verdict]
        draft.warnings = {(each.code,): each for each in opening} | draft.warnings
        record.undoes, record.reverts = first.undoes or first.id, not first.reverts

    selection = Selection(undo=change_id or LATEST_CHANGE, extras=frozenset(("links",)))
    return await write(repository, Write(selection, edit, "undo", preview=preview))


def _note_in_its_lists(draft: Draft, target: UndoTarget) -> None:
    """Members see only their own lists' history, so each list where it was done must say that it is undone."""
    workspace = draft.workspace
    draft.noted_lists += (part.list_id for part in target.parts if workspace.lists[part.list_id].role != "viewer")
    if not (draft.noted_lists or draft.differs()):
        draft.noted_lists.append(workspace.inbox.id)


def _need_old_blockers(loaded: Loaded, target: UndoTarget) -> None:
    """A draft comes with what its todos wait for now, not with what they are about to wait for again."""
    ids = {each for part in target.parts for values in part.before.values() for each in values.get("blocked_by", ())}
    search = Search(Filter(ids=tuple(sorted(ids)), with_archived=True), "any")
    if not ids <= loaded.draft.todos.keys() and search not in loaded.found:
        raise NotSearched(search)


def _check_it_is_meant(draft: Draft, target: UndoTarget, description: str, later_work: list[Todo]) -> None:
    """Without an id, it is undone only if the user can hardly mean another, and would expect all that goes."""
    first, workspace = target.parts[0], draft.workspace
    if target.claiming_agents > 1:
        raise Refused.of("undo_may_be_anothers", count=target.claiming_agents, description=description, change=first.id)
    if workspace.now - first.made_at > limits.BARE_UNDO_WINDOW:
        when = first.made_at.astimezone(workspace.zone)
        raise Refused.of("undo_is_old", when=when, description=description, change=first.id)
    if later_work and first.action == "import":
        raise Refused.of("undo_is_import", description=description, later_work=_later_work(later_work), change=first.id)


def _worked_on_since(draft: Draft, target: UndoTarget) -> list[Todo]:
    """Of the todos that undoing an add or an import trashes, those that were since changed, or added under them."""
    adds_all = target.parts[0].action in ("add", "import")
    added = {
        key
        for part in target.parts
        for key, after in part.after.items()
        if key in draft.todos and key not in part.before and (adds_all or "added" in after)
    }
    altered = {later.key for later in target.later}
    family = {
        each.id: each for todo_id in added for each in (draft.todos[todo_id], *draft.subtasks(draft.todos[todo_id]))
    }
    commented = {comment.todo_id for comment in draft.comments.values() if not comment.imported}
    is_new_work = (altered | commented | (family.keys() - added)).__contains__
    return [todo for todo in draft.todos.values() if todo.id in family and is_new_work(todo.id) and not todo.trashed_at]


def _later_work(todos: list[Todo]) -> Message:
    return Message("later_work_trashed", count=len(todos), titles=[todo.title for todo in todos])
