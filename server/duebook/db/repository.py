"""The database as one user sees it. Every transaction checks their session, then takes their role."""

from __future__ import annotations

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from duebook.db.calls import Function, Result, Statement
from duebook.db.failures import FAILURES, explain
from duebook.domain.caller import Caller
from duebook.domain.dates import Clock
from duebook.domain.errors import DuebookError, SessionEnded
from duebook.domain.workspace import Profile

if TYPE_CHECKING:  # stdio lists its tools before it loads the database driver
    from duebook.db.connection import Connection
    from duebook.db.pool import Pool

# A little over the role's statement_timeout, so that Postgres gives up first when it can.
ANSWER_SECONDS = 11
_BULK_ANSWER_SECONDS = 61
_BULK_TIMEOUT: Statement = (b"select set_config('statement_timeout', '60s', true)", ())
_ENTER = b"select duebook.enter($1, $2, $3, $4, $5)"
_PROFILE = Function[Profile]("enter", Profile)


class Visit(NamedTuple):
    """Whose transaction it was, and its clock reading."""

    profile: Profile
    now: datetime


class Repository:
    def __init__(self, pool: Pool, clock: Clock, caller: Caller) -> None:
        self.clock = clock
        # Makes a call raise ZoneMissing, instead of reading dates in UTC.
        self.needs_zone = False
        self._pool = pool
        self._caller = caller
        self._asked = False
        self._session_ended = False

    async def read(self, *statements: Statement) -> tuple[Visit, list[bytes | None]]:
        """Several reads in one round trip."""
        return await self._once(statements, changing=False)

    async def call(
        self, function: Function[Result], argument: object, *, changing: bool = False
    ) -> tuple[Visit, Result]:
        """One function in one round trip. If it is `changing`, it waits its turn among the user's changes."""
        visit, (value,) = await self._once([function.statement(argument)], changing=changing)
        return visit, function.result(value)

    @asynccontextmanager
    async def transaction(
        self, load: Function[Result], argument: object, *, bulk: bool = False
    ) -> AsyncIterator[tuple[Transaction, Visit, Result]]:
        """Lock and load in one round trip. Unless `commit` is called, in a second one, nothing is changed."""
        connection = await self._acquire()
        try:
            now = self.clock()
            opening = [(b"begin", ()), *([_BULK_TIMEOUT] if bulk else []), self._enter(now, changing=True)]
            transaction = Transaction(connection, _BULK_ANSWER_SECONDS if bulk else ANSWER_SECONDS)
            try:
                *_, profile, loaded = await connection.run([*opening, load.statement(argument)], transaction.seconds)
            except FAILURES as failure:
                raise self._explain(failure, committing=False) from None
            yield transaction, Visit(_PROFILE.result(profile), now), load.result(loaded)
        finally:
            try:
                if connection.is_open and connection.in_transaction:
                    with suppress(*FAILURES):
                        await connection.run([(b"rollback", ())], ANSWER_SECONDS)
            finally:
                self._pool.release(self._caller.user_id, connection)

    async def confirm_session(self) -> None:
        """Raise if the session is over. Asks the database only if nothing else has."""
        if self._session_ended:
            raise SessionEnded("The session has ended.")
        if not self._asked:
            await self.read()

    async def _once(self, statements: Sequence[Statement], *, changing: bool) -> tuple[Visit, list[bytes | None]]:
        connection = await self._acquire()
        try:
            now = self.clock()
            profile, *values = await connection.run([self._enter(now, changing), *statements], ANSWER_SECONDS)
        except FAILURES as failure:
            raise self._explain(failure, committing=changing) from None
        finally:
            self._pool.release(self._caller.user_id, connection)
        return Visit(_PROFILE.result(profile), now), values

    async def _acquire(self) -> Connection:
        self._asked = True
        try:
            return await self._pool.acquire(self._caller.user_id)
        except FAILURES as failure:
            raise explain(failure, committing=False) from None

    def _enter(self, now: datetime, changing: bool) -> Statement:
        user, session = self._caller.user_id.encode(), self._caller.session_id.encode()
        return _ENTER, (user, session, now.isoformat().encode(), b"%d" % changing, b"%d" % self.needs_zone)

    def _explain(self, failure: Exception, *, committing: bool) -> DuebookError:
        error = explain(failure, committing=committing)
        self._session_ended |= isinstance(error, SessionEnded)
        return error


class Transaction:
    def __init__(self, connection: Connection, seconds: float) -> None:
        self._connection = connection
        self.seconds = seconds

    async def commit(self, statement: Statement) -> bytes | None:
        """Run a last statement and commit."""
        try:
            value, _ = await self._connection.run([statement, (b"commit", ())], self.seconds)
        except FAILURES as failure:
            raise explain(failure, committing=True) from None
        return value
