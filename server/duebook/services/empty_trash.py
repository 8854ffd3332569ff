"""Deleting a list's trash for good. It is not in history, and cannot be undone."""

from duebook.db.repository import Repository
from duebook.domain.permissions import require_owner
from duebook.domain.requests import ListRef
from duebook.services.write import retry_on_conflict


async def empty_trash(repository: Repository, wanted: ListRef) -> int:
    """Returns how many todos went."""
    todo_list = (await repository.lists.read_workspace()).require_list(wanted, or_deleted=True)
    if not todo_list.inbox:
        require_owner(todo_list)
    return await retry_on_conflict(lambda: repository.drafts.empty_trash(todo_list.id))
