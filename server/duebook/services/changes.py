"""The history of changes, and undoing one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.filters import sql_filter
from duebook.db.repository import Repository
from duebook.db.selection import LOAD_FOR_UNDO
from duebook.domain import limits
from duebook.domain.dates import DaySpec
from duebook.domain.edits.draft import not_found
from duebook.domain.errors import Refused
from duebook.domain.history.difference import StoredPart
from duebook.domain.history.summary import summarize
from duebook.domain.history.undoing import revert
from duebook.domain.requests import Filter
from duebook.domain.text import quoted
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Workspace
from duebook.services.write import Outcome, change_from

_PAGE = 50
_LISTS_NAMED = 3


class _History(Struct):
    lists: list[TodoList]
    todo_title: str | None
    parts: list[StoredPart]


_READ_CHANGES = Function[_History]("read_changes", _History)


@dataclass(slots=True)
class ChangeEntry:
    id: str
    place: int
    made_at: datetime
    author: str
    is_own: bool
    summary: str


async def list_changes(
    repository: Repository, since: DaySpec | None, list_name: str | None, todo_id: str | None, before: int | None
) -> tuple[Workspace, list[ChangeEntry], bool]:
    """A page of changes, newest first, and whether there are more."""
    # Deleted lists have a history too, and they are in scope for the trash.
    scope = sql_filter(Filter(list=list_name, status="trashed"), "open")
    request = {"filter": scope, "since": since, "todo_id": todo_id, "before": before, "limit": _PAGE + 1}
    visit, history = await repository.call(_READ_CHANGES, request)
    workspace = Workspace(*visit, history.lists)
    if list_name:
        workspace.require_list(list_name, or_deleted=True)
    if todo_id:
        title = history.todo_title
        if title is None:
            raise not_found(todo_id)
        for part in history.parts:
            part.summary = summarize(part, part.action, lambda _: title)

    entries = []
    for _, group in groupby(history.parts, lambda part: part.place):
        first, *_ = parts = list(group)
        author = workspace.member_names(first.list_id).get(first.author_id, "A former member")
        summary = _describe(workspace, parts) + (" (undone)" if first.undone else "")
        is_own = first.author_id == workspace.profile.user_id
        entries.append(ChangeEntry(first.id, first.place, first.made_at, author, is_own, summary))
    return workspace, entries[:_PAGE], len(entries) > _PAGE


def _describe(workspace: Workspace, parts: Sequence[StoredPart]) -> str:
    described = [f"{workspace.lists[part.list_id].name}: {part.summary}" for part in parts[:_LISTS_NAMED]]
    if len(parts) > _LISTS_NAMED:
        described.append(f"and more in {len(parts) - _LISTS_NAMED:,} other lists")
    return ("Undo. " if parts[0].undoes else "") + ". ".join(described)


async def undo(repository: Repository, change_id: str | None) -> Outcome:
    request = {"change": change_id} if change_id else {}
    async with change_from(repository, LOAD_FOR_UNDO, request, bulk=True) as change:
        draft, loaded = change.draft, change.loaded
        if not loaded.parts:
            raise Refused(
                f"Change {quoted(change_id, 20)} was not found. list_changes shows those of the last 30 days."
                if change_id
                else "There is nothing of yours to undo in the last 30 days."
            )
        target, description = loaded.parts[0], _describe(draft.workspace, loaded.parts)
        if not change_id and draft.workspace.now - target.made_at > limits.BARE_UNDO_WINDOW:
            when = target.made_at.astimezone(draft.workspace.zone)
            raise Refused(
                f"Your latest change is over an hour old ({when:%Y-%m-%d %H:%M}): {description}. "
                f'If the user means that one, call undo with change "{target.id}".'
            )
        verdict = "This change was already undone"
        if not target.undone:
            await change.work(lambda: revert(draft, loaded.parts, loaded.altered, loaded.lists_in_use))
            verdict = "Undid this change" if draft.differs() else "Nothing was left to revert of this change"
            if not draft.differs() and (target.undoes or not change_id):
                # It must count as undone all the same, or a bare undo would never get past it.
                draft.noted_lists.append(target.list_id)
        outcome = await change.save("undo", undoes=target.undoes or target.id, reverts=not target.reverts)
    outcome.remarks = [f"{verdict}. {description}.", *outcome.remarks]
    return outcome
