"""The private calendar feed. Its secret is shown once, in the browser, and only its hash is kept."""

import hashlib
import secrets
from contextlib import nullcontext
from datetime import datetime
from functools import partial
from io import BytesIO
from typing import NamedTuple

from duebook import __version__
from duebook.db.database import Database
from duebook.db.feeds import read_calendar_feed
from duebook.db.repository import Repository
from duebook.domain.text import sha256_hex
from duebook.formats import calendar_feed
from duebook.services.file_jobs import LARGE_BYTES, job_slot, run_job


class StoredFeed(NamedTuple):
    secret_hash: str
    content: bytes
    now: datetime

    @property
    def version(self) -> str:
        """Changes with the todos, and each day, as the repeats ahead move on. It needs no rendering."""
        return hashlib.sha256(f"{__version__} {self.now.date()} ".encode() + self.content).hexdigest()[:32]

    async def render(self) -> bytes:
        pieces: list[bytes] = []
        is_large = len(self.content) >= LARGE_BYTES
        async with job_slot(self.secret_hash) if is_large else nullcontext():
            await run_job(
                partial(calendar_feed.write, self.now), BytesIO(self.content), pieces.append, in_subprocess=is_large
            )
        return b"".join(pieces)


async def replace_secret(repository: Repository) -> str:
    secret = secrets.token_urlsafe(32)
    await repository.transfer.set_feed(sha256_hex(secret))
    return secret


async def turn_off(repository: Repository) -> None:
    await repository.transfer.set_feed(None)


async def feed_exists(database: Database, secret: str) -> bool:
    return bool(await read_calendar_feed(database, sha256_hex(secret), database.clock(), most=0, notes_length=0))


async def find_feed(database: Database, secret: str) -> StoredFeed | None:
    secret_hash, now = sha256_hex(secret), database.clock()
    content = await read_calendar_feed(
        database, secret_hash, now, calendar_feed.MOST_TODOS, calendar_feed.NOTES_CHARACTERS + 1
    )
    return StoredFeed(secret_hash, content, now) if content else None
