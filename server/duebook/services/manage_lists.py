"""Making, renaming, archiving and deleting lists."""

from duebook.db.repository import Repository
from duebook.db.saving import ChangeRecord
from duebook.db.selection import Loaded, Search, Selection
from duebook.domain.edits.draft import Draft
from duebook.domain.errors import Refused
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ById, Filter, ListRef
from duebook.domain.text import count_of, quoted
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
            raise Refused("Give `list`: the name of the list to make or change.")
        if current and name and name != todo_list.name:
            _rename(draft, todo_list, name)
        if archived is not None and archived != todo_list.archived:
            todo_list.archived = archived
            left = f", which hides its {count_of(todo_list.open, 'open todo')}" if archived and todo_list.open else ""
            draft.remark(f"{'Archived' if archived else 'Unarchived'} {quoted(todo_list.name)}{left}.")

    return await write(repository, Write(Selection(), edit))


def _found_or_made(draft: Draft, wanted: ListRef, *, may_exist: bool) -> TodoList:
    """A person who makes a list in the app means that very name; an assistant may mean one that is there."""
    if isinstance(wanted, ById):
        return draft.workspace.require_list(wanted)
    found = draft.workspace.find_list(wanted) if may_exist else draft.workspace.list_called(wanted)
    if found and not may_exist:
        raise _name_taken(found)
    if found and found.name != wanted:
        draft.remark(f"The list {quoted(found.name)} is there already.")
    return found or draft.make_list(wanted)


def _rename(draft: Draft, todo_list: TodoList, name: str) -> None:
    if (other := draft.workspace.list_called(name)) and other is not todo_list:
        raise _name_taken(other)
    draft.remark(f"Renamed {quoted(todo_list.name)} to {quoted(name)}.")
    todo_list.name = name
    draft.workspace.lists_changed()


def _name_taken(other: TodoList) -> Refused:
    message = f"There is already a list {quoted(other.name)}. To merge, move the todos there with update_todos."
    return Refused(message, "list_name_taken", name=other.name)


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
            went = f" Its {count_of(len(ids), 'todo')} went to the trash." if ids else ""
            draft.remark(f"Deleted the list {quoted(todo_list.name)}.{went}")

    return await write(repository, Write(Selection(searches=(everything,)), edit))
