"""Whom a personal token stands for. Whether it still works is the database's check, with each request."""

import time
from collections import OrderedDict

from duebook.auth.tokens import CACHED_TOKENS
from duebook.db.database import Database
from duebook.domain.caller import TokenCaller
from duebook.domain.errors import SessionEnded
from duebook.domain.text import sha256_hex
from duebook.services.personal_tokens import TOKEN_PREFIX

# Remembering a token saves a round trip. A revoked one is refused at once, but until it is looked up again its calls
# still count against its user's rate limit.
_REMEMBERED_SECONDS = 60
_ENDED = "That is not a personal token, or it has ended."


class PersonalTokenVerifier:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._verified: OrderedDict[str, tuple[TokenCaller, float]] = OrderedDict()

    async def verify(self, token: str) -> TokenCaller:
        """Raises SessionEnded for anything but a personal token that was live a moment ago."""
        if not token.startswith(TOKEN_PREFIX):
            raise SessionEnded(_ENDED)
        secret_hash, now = sha256_hex(token), time.monotonic()
        known, until = self._verified.get(secret_hash, (None, 0))
        if known and now < until:
            return known
        # Unknown tokens wait together, so that a flood of them delays none that is in use.
        caller = await self._database.find_personal_token(secret_hash, queue=known.user_id if known else "new tokens")
        self._verified.pop(secret_hash, None)
        if not caller:
            raise SessionEnded(_ENDED)
        self._verified[secret_hash] = caller, now + _REMEMBERED_SECONDS
        if len(self._verified) > CACHED_TOKENS:
            self._verified.popitem(last=False)
        return caller
