"""Deleting an account."""

from duebook.db.repository import Repository


async def delete_account(repository: Repository) -> None:
    """Removes all that is the user's, at Auth too. A list that others use goes to one of them."""
    await repository.sharing.delete_account()
