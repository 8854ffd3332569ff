"""Whom a personal token stands for. Whether it still works is the database's check, with each request."""

import time

from duebook.db.database import Database
from duebook.domain.caller import TokenCaller
from duebook.domain.errors import SessionEnded
from duebook.domain.text import sha256_hex
from duebook.services.personal_tokens import TOKEN_PREFIX

# Remembering a token saves a round trip. A revoked one is refused at once, but until it is forgotten here its calls
# still count against its user's rate limit.
_REMEMBERED_SECONDS = 60


class PersonalTokenVerifier:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._callers: dict[str, TokenCaller] = {}
        self._forget_at = 0.0

    async def verify(self, token: str) -> TokenCaller:
        """Raises SessionEnded for anything but a personal token that was live a moment ago."""
        if (now := time.monotonic()) > self._forget_at:
            self._callers, self._forget_at = {}, now + _REMEMBERED_SECONDS
        if token.startswith(TOKEN_PREFIX):
            secret_hash = sha256_hex(token)
            if caller := self._callers.get(secret_hash) or await self._database.find_personal_token(secret_hash):
                return self._callers.setdefault(secret_hash, caller)
        raise SessionEnded("That is not a personal token, or it has ended.")
