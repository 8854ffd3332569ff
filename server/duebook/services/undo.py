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
from duebook.domain.requests import Filter
from duebook.domain.text import count_of, listed, quoted
from duebook.domain.todo import Todo
from duebook.services.read_history import describe
from duebook.services.write import ZONED_TODOS, NotSearched, Outcome, Write, write


async def undo(repository: Repository, change_id: str | None, *, preview: bool = False) -> Outcome:
    """The first remark says what was undone.

    If it was an add or an import, the next names later work that goes with it.
    """

    def edit(loaded: Loaded, record: ChangeRecord) -> None:
        draft, target = loaded.draft, loaded.undo
        if not (target and target.parts):
            missing = (
                f"Change {quoted(change_id or '', 20)} was not found. list_changes shows those of the last 30 days."
            )
            raise Refused(
                missing if change_id else "There is nothing of yours to undo in the last 30 days.", "change_gone"
            )
        first, description = target.parts[0], describe(draft.workspace, target.parts)
        later_work = [] if first.undone else _worked_on_since(draft, target)
        if not (change_id or preview):
            _check_it_is_meant(draft, target, description, later_work)
        if "timezone" in first.after.get(SETTINGS.prefix, ()) and ZONED_TODOS not in loaded.found:
            raise NotSearched(ZONED_TODOS)
        _need_old_blockers(loaded, target)

        verdict = "This change was already undone"
        if not first.undone:
            revert(draft, target, as_far_as_possible=not change_id)
            done = "Would undo this change" if preview else "Undid this change"
            verdict = done if draft.differs() else "Nothing was left to revert of this change"
            # Even with nothing left to revert it must count as undone, or undoing earlier ones would never get past it.
            if draft.differs() or first.undoes or not change_id or any(part.before for part in target.parts):
                _note_in_its_lists(draft, target)
        opening = [f"{verdict}. It was: {description}.", *([_later_work_in_words(later_work)] if later_work else [])]
        draft.remarks = dict.fromkeys(opening) | draft.remarks
        record.undoes, record.reverts = first.undoes or first.id, not first.reverts

    selection = Selection(undo=change_id or LATEST_CHANGE, extras=frozenset(("links", "sections")))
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
        raise Refused(
            f"{target.claiming_agents} agents of this account hold claims, so the latest change may be another's: "
            f'{description} (change "{first.id}"). Send the `change` that your own call replied with.'
        )
    if workspace.now - first.made_at > limits.BARE_UNDO_WINDOW:
        when = first.made_at.astimezone(workspace.zone)
        doubt = f"Your latest change is over an hour old ({when:%Y-%m-%d %H:%M}): {description}."
    elif later_work and first.action == "import":
        doubt = f"Your latest change is an import: {description}. {_later_work_in_words(later_work)}"
    else:
        return
    raise Refused(f'{doubt} If the user means that one, call undo with change "{first.id}".')


def _worked_on_since(draft: Draft, target: UndoTarget) -> list[Todo]:
    """Of the todos that undoing an add or an import trashes, those that were since changed, or added under them."""
    if target.parts[0].action not in ("add", "import"):
        return []
    added = {key for part in target.parts for key in part.after if key in draft.todos and key not in part.before}
    altered = {later.key for later in target.later}
    family = {
        each.id: each for todo_id in added for each in (draft.todos[todo_id], *draft.subtasks(draft.todos[todo_id]))
    }
    commented = {comment.todo_id for comment in draft.comments.values() if not comment.imported}
    is_new_work = (altered | commented | (family.keys() - added)).__contains__
    return [todo for todo in draft.todos.values() if todo.id in family and is_new_work(todo.id) and not todo.trashed_at]


def _later_work_in_words(todos: list[Todo]) -> str:
    titles = listed((todo.title for todo in todos), 5)
    return f"Later work goes to the trash with it: {count_of(len(todos), 'todo')} changed or added since, {titles}."
