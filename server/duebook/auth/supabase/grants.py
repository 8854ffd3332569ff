"""A user's answers to assistants that ask for access, and the access that they have given."""

import re
from datetime import datetime
from uuid import UUID

import httpx
from pydantic import AnyUrl, BaseModel, TypeAdapter, ValidationError

from duebook.auth.supabase.connection import AuthConnection, AuthUnavailable
from duebook.domain.errors import Refused, SessionEnded

# The id becomes part of a path that is called with the user's token.
_AUTHORIZATION_ID = re.compile(r"[\w-]{1,128}", re.ASCII)


class Client(BaseModel):
    id: str
    name: str = ""  # whatever the client chose to register


class Question(BaseModel):
    client: Client
    redirect_uri: AnyUrl  # parsed as a browser would, so the host that we show is the one that it visits
    scope: str = ""


class Answer(BaseModel):
    redirect_url: str


class Grant(BaseModel):
    client: Client
    granted_at: datetime


_QUESTION_OR_ANSWER: TypeAdapter[Question | Answer] = TypeAdapter(Question | Answer)
_GRANTS = TypeAdapter(list[Grant])


class Grants:
    def __init__(self, connection: AuthConnection, access_token: str) -> None:
        self._connection, self._access_token = connection, access_token

    async def ask(self, authorization_id: str) -> Question | Answer | None:
        """Ties the request to this user. Auth answers at once for a client that they approved before.

        None if the request expired, was answered or is another user's.
        """
        response = await self._authorization("GET", authorization_id)
        try:
            return _QUESTION_OR_ANSWER.validate_json(response.content) if response else None
        except ValidationError:
            raise Refused("This app gave a return address that a browser cannot open.") from None

    async def answer(self, authorization_id: str, approve: bool) -> Answer | None:
        action = {"action": "approve" if approve else "deny"}
        response = await self._authorization("POST", authorization_id, "/consent", action)
        return Answer.model_validate_json(response.content) if response else None

    async def given(self) -> list[Grant]:
        response = await self._call("GET", "/user/oauth/grants")
        if response is None:
            raise AuthUnavailable
        return _GRANTS.validate_json(response.content)

    async def revoke(self, client_id: UUID) -> None:
        """Ends the client's sessions too. Revoking twice is no error."""
        await self._call("DELETE", f"/user/oauth/grants?client_id={client_id}")

    async def _authorization(
        self, method: str, authorization_id: str, suffix: str = "", body: dict[str, str] | None = None
    ) -> httpx.Response | None:
        if not _AUTHORIZATION_ID.fullmatch(authorization_id):
            return None
        return await self._call(method, f"/oauth/authorizations/{authorization_id}{suffix}", body)

    async def _call(self, method: str, path: str, body: dict[str, str] | None = None) -> httpx.Response | None:
        response = await self._connection.request(method, path, self._access_token, body)
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            raise SessionEnded("Sign in again.")
        return response if response.is_success else None
