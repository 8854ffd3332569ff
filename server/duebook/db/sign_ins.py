"""What the sign-in pages ask before there is a user."""

from duebook.db.calls import Function
from duebook.db.database import Database

_PASSWORD_VERSION = Function[str]("password_version", str)


async def password_version(database: Database, email: str) -> str:
    """Text that changes whenever this address's password does."""
    return await database.call_without_user(_PASSWORD_VERSION, {"email": email}, queue="sign-in")
