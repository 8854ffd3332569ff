"""Making, renaming, archiving and deleting lists."""

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ById, Filter, ListRef
from duebook.domain.todo import TodoList
from duebook.services.write import Outcome, Write, write


async def save_list(
    repository: Repository,
    current: ListRef | None,
    name: str | None,
    archived: bool | None,
    *,
    must_exist: bool = False,
) -> Outcome:
    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft = loaded.draft
        if current and (must_exist or archived or name not in (None, current)):
            todo_list = draft.workspace.require_list(current)
        elif wanted := current or name:
            todo_list = _found_or_made(
                draft, wanted, may_exist=not (repository.request_context.from_app and archived is None)
            )
        else:
            raise Refused.of("list_required")
        if current and name and name != todo_list.name:
            _rename(draft, todo_list, name)
        if archived is not None and archived != todo_list.archived:
            todo_list.archived = archived
            draft.warn(
                "list_unarchived"
                if not archived
                else "list_archived_with_todos"
                if todo_list.open
                else "list_archived",
                list=todo_list,
                count=todo_list.open,
            )

    return await write(repository, Write(Selection(), edit))


def _found_or_made(draft: Draft, wanted: ListRef, *, may_exist: bool) -> TodoList:
    """A person who makes a list in the app means that very name; an assistant may mean one that is there."""
    if isinstance(wanted, ById):
        return draft.workspace.require_list(wanted)
    found = draft.workspace.find_list(wanted) if may_exist else draft.workspace.list_called(wanted)
    if found and not may_exist:
        raise Refused.of("list_name_taken", name=found.name)
    if found and found.name != wanted:
        draft.warn("list_is_there", list=found)
    return found or draft.make_list(wanted)


def _rename(draft: Draft, todo_list: TodoList, name: str) -> None:
    if (other := draft.workspace.list_called(name)) and other is not todo_list:
        raise Refused.of("list_name_taken", name=other.name)
    draft.warn("list_renamed", old=todo_list.name, name=name)
    todo_list.name = name
    draft.workspace.lists_changed()


async def delete_list(repository: Repository, wanted: ListRef) -> Outcome:
    everything = Search(Filter(list=wanted, status="all"))

    def edit(loaded: Loaded, _: ChangeRecord) -> None:
        draft, workspace = loaded.draft, loaded.draft.workspace
        # Sent again, it must find the list that it deleted, not another with a like name.
        todo_list = workspace.require_list(wanted, or_deleted=True)
        require_owner(todo_list)
        if not todo_list.deleted_at:
            todo_list.deleted_at = workspace.now
            workspace.lists_changed()
            for todo_id in (ids := loaded.found[everything].ids):
                draft.todos[todo_id].trashed_at = workspace.now
            draft.warn("list_deleted_with_todos" if ids else "list_deleted", list=todo_list, count=len(ids))
            if len(todo_list.members) > 1:
                draft.warn("sharing_ended")

    return await write(repository, Write(Selection(searches=(everything,)), edit))
