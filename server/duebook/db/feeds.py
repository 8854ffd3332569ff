"""What the holder of a calendar secret may see. A calendar has no user."""

from datetime import datetime

from msgspec import Raw

from duebook.db.calls import Function
from duebook.db.database import Database

_READ_FEED = Function[Raw]("read_calendar_feed", Raw)


async def read_calendar_feed(
    database: Database, secret_hash: str, now: datetime, most: int, notes_length: int
) -> bytes | None:
    """As JSON, which is decoded where it is written out. None for an unknown secret."""
    request = {"secret_hash": secret_hash, "now": now, "most": most, "notes_length": notes_length}
    content = bytes(await database.call_without_user(_READ_FEED, request, queue="feed"))
    return None if content == b"null" else content
