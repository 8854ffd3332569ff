"""What OAuth and sign-in look up before there is a user: clients, their codes, and a password's version."""

from uuid import UUID

from msgspec import Struct

from duebook.db.calls import Function
from duebook.db.database import Database


class RegisteredClient(Struct, frozen=True):
    id: UUID
    name: str
    redirect_uris: list[str]
    auth_method: str


class ApprovedCode(Struct, frozen=True):
    client_id: UUID
    redirect_uri: str  # where the client's code was sent
    auth_code: str
    auth_redirect_uri: str


class CachedDocument(Struct, frozen=True):
    body: str
    is_fresh: bool


_FIND_DOCUMENT = Function[CachedDocument | None]("find_client_document", CachedDocument | None)
_SAVE_DOCUMENT = Function[None]("save_client_document", None)
_FIND_CLIENT = Function[RegisteredClient | None]("find_oauth_client", RegisteredClient | None)
_SHARE_CLIENT = Function[RegisteredClient]("save_shared_oauth_client", RegisteredClient)
_FIND_APPROVED_CODE = Function[ApprovedCode | None]("find_approved_code", ApprovedCode | None)
_CONNECT_SESSION = Function[bool]("link_assistant_session", bool)
_PASSWORD_VERSION = Function[str]("password_version", str)
_QUEUE = "oauth"


class AuthRecords:
    def __init__(self, database: Database) -> None:
        self._call = database.call_without_user

    async def client(self, client_id: str) -> RegisteredClient | None:
        try:
            wanted = UUID(client_id)
        except ValueError:
            return None
        return await self._call(_FIND_CLIENT, {"id": wanted}, queue=_QUEUE)

    async def shared_client(self, key: str) -> RegisteredClient | None:
        return await self._call(_FIND_CLIENT, {"key": key}, queue=_QUEUE)

    async def save_shared_client(self, key: str, client_id: UUID) -> RegisteredClient:
        """The client that is now kept under `key`: this one, unless another replica was first."""
        return await self._call(_SHARE_CLIENT, {"key": key, "client_id": client_id}, queue=_QUEUE)

    async def cached_document(self, url: str) -> CachedDocument | None:
        return await self._call(_FIND_DOCUMENT, {"url": url}, queue=_QUEUE)

    async def cache_document(self, url: str, body: str | None) -> None:
        """None forgets it."""
        await self._call(_SAVE_DOCUMENT, {"url": url, "body": body}, queue=_QUEUE)

    async def password_version(self, email: str) -> str:
        """Text that changes whenever this address's password does."""
        return await self._call(_PASSWORD_VERSION, {"email": email}, queue="sign-in")

    async def approved_code(self, code_hash: str) -> ApprovedCode | None:
        return await self._call(_FIND_APPROVED_CODE, {"code_hash": code_hash}, queue=_QUEUE)

    async def connect(self, code_hash: str, session_id: str) -> bool:
        """False if the user disconnected during the exchange. The session is then over."""
        return await self._call(_CONNECT_SESSION, {"code_hash": code_hash, "session_id": session_id}, queue=_QUEUE)
