"""The assistants that one user has allowed."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.runner import BaseRepository


class ConsentAnswer(Struct, frozen=True):
    """A denial has only the first field."""

    request_id: UUID
    authorization_id: str = ""
    code_hash: str | None = None
    redirect_uri: str = ""
    client_name: str = ""


class Connection(Struct, frozen=True):
    id: UUID
    name: str
    redirect_uri: str
    allowed_at: datetime
    last_used_at: datetime | None
    state: Literal["waiting", "connected", "cut_off"]


_IS_ANSWERED = Function[bool]("is_consent_answered", bool)
_RECORD_ANSWER = Function[bool]("record_consent_answer", bool)
_READ_CONNECTIONS = Function[list[Connection]]("list_assistant_connections", list[Connection])
_DISCONNECT = Function[None]("disconnect_assistant", None)


class Connections(BaseRepository):
    async def is_answered(self, request_id: UUID) -> bool:
        return await self._runner.call(_IS_ANSWERED, {"request_id": request_id})

    async def record(self, answer: ConsentAnswer) -> bool:
        """False if its request was answered before."""
        return await self._runner.call(_RECORD_ANSWER, answer, writes=True)

    async def read(self) -> list[Connection]:
        """The latest first."""
        return await self._runner.call(_READ_CONNECTIONS, {})

    async def disconnect(self, connection_id: UUID) -> None:
        """Takes a session's id too. Disconnecting twice is no error."""
        await self._runner.call(_DISCONNECT, {"id": connection_id}, writes=True)
