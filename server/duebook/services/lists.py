"""Reading, making, renaming, archiving and deleting lists."""

from duebook.db.calls import Function
from duebook.db.filters import sql_filter
from duebook.db.repository import Repository
from duebook.db.selection import Search, Selection
from duebook.domain.edits import lifecycle
from duebook.domain.errors import Refused
from duebook.domain.history.difference import require_owner
from duebook.domain.requests import Filter
from duebook.domain.text import quoted
from duebook.domain.todo import TodoList
from duebook.domain.workspace import Workspace
from duebook.services.write import Outcome, begin_change

READ_LISTS = Function[list[TodoList]]("read_lists", list[TodoList])
COUNT_OPEN = {"count_open": True}


async def read_workspace(repository: Repository, *, count_open: bool = False) -> Workspace:
    visit, lists = await repository.call(READ_LISTS, COUNT_OPEN if count_open else {})
    return Workspace(*visit, lists)


async def save_list(repository: Repository, current: str | None, name: str | None, archived: bool | None) -> Outcome:
    async with begin_change(repository, Selection()) as change:
        draft, workspace = change.draft, change.draft.workspace
        if current and (archived or name not in (None, current)):
            todo_list = workspace.require_list(current)
        elif wanted := current or name:
            todo_list = draft.list_named(wanted)
        else:
            raise Refused("Give `list`: the name of the list to make or change.")

        if current and name and name != todo_list.name:
            if (other := workspace.find_list(name)) and other is not todo_list:
                raise Refused(
                    f"There is already a list {quoted(other.name)}. To merge, move the todos there with update_todos."
                )
            draft.remark(f"Renamed {quoted(todo_list.name)} to {quoted(name)}.")
            todo_list.name = name
            workspace.lists_changed()
        if archived is not None and archived != todo_list.archived:
            todo_list.archived = archived
            draft.remark(f"{'Archived' if archived else 'Unarchived'} {quoted(todo_list.name)}.")
        return await change.save()


async def delete_list(repository: Repository, name: str) -> Outcome:
    everything = Search(sql_filter(Filter(list=name, status="all"), "open"))
    async with begin_change(repository, Selection(searches=[everything]), bulk=True) as change:
        draft = change.draft
        todo_list = draft.workspace.require_list(name, or_deleted=True)
        require_owner(todo_list)
        if not todo_list.deleted_at:
            todo_list.deleted_at = draft.workspace.now
            draft.workspace.lists_changed()
            draft.remark(f"Deleted the list {quoted(todo_list.name)}.")
            for todo_id in change.loaded.matches[0]:
                lifecycle.trash(draft, draft.todos[todo_id])
        return await change.save()
