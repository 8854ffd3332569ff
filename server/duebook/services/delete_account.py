"""Deleting an account."""

from duebook.db.calls import Function
from duebook.db.repository import Repository
from duebook.db.selection import Selection
from duebook.services.write import begin_change

_DELETE_ACCOUNT = Function[None]("delete_account")


async def delete_account(repository: Repository) -> None:
    """Removes all that is the user's, at Auth too. A list that others use goes to one of them."""
    async with begin_change(repository, Selection(), bulk=True) as change:
        await change.commit_instead(_DELETE_ACCOUNT, {})
