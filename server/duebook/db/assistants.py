"""The assistants that one user has allowed."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository


class Approval(Struct, frozen=True):
    request_id: UUID
    authorization_id: str
    code_hash: str
    redirect_uri: str
    client_name: str


class Connection(Struct, frozen=True):
    id: UUID
    name: str
    redirect_uri: str
    allowed_at: datetime
    last_used_at: datetime | None
    state: Literal["waiting", "connected", "cut_off"]


_HAS_ALLOWED = Function[bool]("has_allowed", bool)
_RECORD_APPROVAL = Function[bool]("record_approval", bool)
_READ_CONNECTIONS = Function[list[Connection]]("read_connections", list[Connection])
_DISCONNECT = Function[None]("disconnect", None)


class Connections(BaseRepository):
    async def has_allowed(self, request_id: UUID) -> bool:
        return await self._runner.call(_HAS_ALLOWED, {"request_id": request_id})

    async def record(self, approval: Approval) -> bool:
        """False if its request was allowed before."""
        return await self._runner.call(_RECORD_APPROVAL, approval, writes=True)

    async def read(self) -> list[Connection]:
        """The latest first."""
        return await self._runner.call(_READ_CONNECTIONS, {})

    async def disconnect(self, connection_id: UUID) -> None:
        """Takes a session's id too. Disconnecting twice is no error."""
        await self._runner.call(_DISCONNECT, {"id": connection_id}, writes=True)
