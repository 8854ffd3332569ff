"""One user's personal tokens."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository


class NewToken(Struct, frozen=True):
    name: str
    secret_hash: str
    read_only: bool
    list_id: str | None
    days: int | None
    most: int  # that one user may have


class PersonalToken(Struct, frozen=True):
    id: UUID
    name: str
    read_only: bool
    list_id: str | None
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None
    state: Literal["live", "expired", "list_gone"]


_CREATE = Function[bool]("create_personal_token", bool)
_READ = Function[list[PersonalToken]]("read_personal_tokens", list[PersonalToken])
_REVOKE = Function[None]("revoke_personal_token")


class PersonalTokens(BaseRepository):
    async def create(self, token: NewToken) -> bool:
        """False if the user has too many."""
        return await self._runner.call(_CREATE, token, writes=True)

    async def read(self) -> list[PersonalToken]:
        """The latest first."""
        return await self._runner.call(_READ, {})

    async def revoke(self, token_id: UUID) -> None:
        """Revoking twice is no error."""
        await self._runner.call(_REVOKE, {"id": token_id}, writes=True)
