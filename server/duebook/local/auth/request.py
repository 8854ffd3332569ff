"""One request to the stand-in, and what it is answered with."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Literal, TypeVar
from uuid import UUID

import anyio
import jwt
import psycopg
from pydantic import AfterValidator, BaseModel, ValidationError
from starlette.requests import Request

from duebook.domain.errors import Refused
from duebook.local.auth.errors import AuthError, invalid
from duebook.local.auth.issuing import Issuer
from duebook.local.auth.local_accounts import checked_email
from duebook.local.auth.rows import Connection, Row, find_row
from duebook.network.rate_limit import HitCounter

Result = TypeVar("Result")
Body = TypeVar("Body", bound=BaseModel)
Email = Annotated[str, AfterValidator(checked_email)]

_SESSION_ID = re.compile(r"[0-9a-f-]{36}")

# Behind a tunnel anybody can call these endpoints without passing our pages and their limits.
ATTEMPTS_PER_ADDRESS, ATTEMPT_WINDOW_SECONDS = 30, 300


@dataclass(frozen=True)
class Mail:
    to: str
    subject: str
    link: str
    code: str = ""  # to type, where the link cannot be opened


@dataclass(frozen=True)
class StandIn:
    database_url: str
    site_url: str
    issuer: Issuer
    send_mail: Callable[[Mail], None]
    attempts: HitCounter = field(default_factory=HitCounter)
    # Bounds both the connections and the memory that password hashing takes.
    workers: anyio.CapacityLimiter = field(default_factory=lambda: anyio.CapacityLimiter(4))

    def allows_attempt(self, kind: str, email: str) -> bool:
        hits, _ = self.attempts.count(f"{kind} {email}", ATTEMPT_WINDOW_SECONDS)
        return hits <= ATTEMPTS_PER_ADDRESS

    async def transact(self, work: Callable[[Connection], Result]) -> Result:
        """Run one transaction on a worker thread, so that neither it nor a password hash holds up the event loop."""

        def run() -> Result:
            try:
                with psycopg.connect(self.database_url, connect_timeout=5) as db:
                    return work(db)
            except psycopg.DataError:
                raise invalid("The request holds a value that cannot be stored") from None
            except psycopg.OperationalError:
                raise AuthError(500, "unexpected_failure", "Database error") from None

        return await anyio.to_thread.run_sync(run, limiter=self.workers)


@dataclass(frozen=True)
class AuthRequest:
    auth: StandIn
    db: Connection
    request: Request
    content: bytes

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def body(self, model: type[Body]) -> Body:
        # Another site's page can post a form or plain text to this machine without asking, but not JSON.
        if not self.request.headers.get("content-type", "").startswith("application/json"):
            raise AuthError(400, "bad_json", "The request body must be application/json")
        try:
            return model.model_validate_json(self.content)
        except Refused:
            raise invalid("Unable to validate email address: invalid format") from None
        except ValidationError as error:
            fault = error.errors()[0]
            if not fault["loc"]:
                raise AuthError(400, "bad_json", "Could not parse request body as JSON") from None
            raise invalid(f"{fault['loc'][0]}: {fault['msg']}") from None

    def signed_in(self) -> tuple[Row, UUID]:
        """The bearer token's user and session."""
        scheme, _, token = self.request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise AuthError(401, "no_authorization", "This endpoint requires a valid Bearer token")
        try:
            claims = self.auth.issuer.key.verify(token)
        except jwt.InvalidTokenError as error:
            raise AuthError(403, "bad_jwt", f"invalid JWT: {error}") from None
        user = user_by_id(self.db, claims["sub"])
        if not _SESSION_ID.fullmatch(claims["session_id"]):
            raise AuthError(403, "bad_jwt", "invalid claim: session_id claim must be a UUID")
        # Stricter than Auth, whose tokens last an hour: one from `duebook token` may be older than the hook's mark.
        browser_session = "select id from auth.sessions where id = %s and oauth_client_id is null"
        if find_row(self.db, browser_session, claims["session_id"]) is None:
            raise AuthError(403, "session_not_found", "The token's session does not exist")
        refuse_banned(user, 403)
        return user, UUID(claims["session_id"])


def find_user(db: Connection, column: Literal["id", "email"], value: object) -> Row | None:
    return find_row(db, f"select *, banned_until > now() as banned from auth.users where {column} = %s", value)


def user_by_id(db: Connection, user_id: UUID) -> Row:
    user = find_user(db, "id", user_id)
    if user is None:
        raise AuthError(403, "user_not_found", "The user does not exist")
    return user


def refuse_banned(user: Row, status: int) -> None:
    if user["banned"]:
        raise AuthError(status, "user_banned", "User is banned")
