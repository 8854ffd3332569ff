"""Who changed what."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from duebook.db.history import HistoryRequest
from duebook.db.repository import Repository
from duebook.domain.history.record import StoredPart
from duebook.domain.history.summary import summarize
from duebook.domain.workspace import Workspace
from duebook.services.look_up import ids_named

_PAGE = 50
_LISTS_NAMED = 3


@dataclass(slots=True)
class ChangeEntry:
    parts: list[StoredPart]  # those that the reader can see
    author: str
    is_own: bool
    summary: str


async def list_changes(repository: Repository, wanted: HistoryRequest) -> tuple[Workspace, list[ChangeEntry], bool]:
    """A page of changes, newest first, and whether there are more."""
    todo = wanted.todo_id
    workspace, parts, title = await repository.history.read(replace(wanted, todo_id=todo and todo.lower()), _PAGE + 1)
    if todo and title is None:
        (todo_id,) = await ids_named(repository, [todo], must_exist=True)
        workspace, parts, title = await repository.history.read(replace(wanted, todo_id=todo_id), _PAGE + 1)
    if wanted.list:
        workspace.require_list(wanted.list, or_deleted=True)
    if title is not None:
        for part in parts:
            summarize(part, part.action, lambda _: title)

    entries = []
    for _, group in groupby(parts, lambda part: part.place):
        first, *_ = same_change = list(group)
        author = workspace.author_name(first.list_id, first.author_id)
        summary = describe(workspace, same_change) + (" (undone)" if first.undone else "")
        entries.append(ChangeEntry(same_change, author, first.author_id == workspace.profile.user_id, summary))
    return workspace, entries[:_PAGE], len(entries) > _PAGE


def describe(workspace: Workspace, parts: Sequence[StoredPart]) -> str:
    described = [f"{workspace.lists[part.list_id].name}: {part.summary}" for part in parts[:_LISTS_NAMED]]
    if len(parts) > _LISTS_NAMED:
        described.append(f"and more in {len(parts) - _LISTS_NAMED:,} other lists")
    return ("Undo. " if parts[0].undoes else "") + ". ".join(described)
