"""Runs SQL functions as one user. Every statement checks their session, then takes their role."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from duebook.db.calls import ANSWER_SECONDS, Call, Function, Result, Rows, encode
from duebook.db.schema_version import ON_OUR_SCHEMA
from duebook.domain.caller import Caller, LinkCaller, RequestContext, TokenCaller
from duebook.domain.dates import Clock
from duebook.domain.errors import SessionEnded, Unavailable
from duebook.domain.reminders import AvailableChannels
from duebook.domain.workspace import Profile

if TYPE_CHECKING:  # stdio lists its tools before it loads the database driver
    from duebook.db.batching import Batcher
    from duebook.db.connection import Connection
    from duebook.db.pool import Pool

_LONG_ANSWER_SECONDS = 61

_RUN = f"select duebook.run_as_user($1) {ON_OUR_SCHEMA}"
_BEGIN = "begin; set local statement_timeout = '60s'; set constraints all deferred"
_PROFILE = Function[Profile]("become_user", Profile)


class Answer(NamedTuple):
    profile: Profile
    now: datetime
    values: Rows  # one for each call


class _Session(Struct):
    was_checked: bool = False
    has_ended: bool = False


class Runner:
    def __init__(self, pool: Pool, batcher: Batcher, clock: Clock, caller: Caller, channels: AvailableChannels) -> None:
        self.clock, self.caller, self.channels, self.request_context = clock, caller, channels, RequestContext()
        self._pool, self._batcher = pool, batcher
        self._session = _Session()  # shared with its copies
        self._transaction: Connection | None = None

    @property
    def session_id(self) -> str | None:
        return None if isinstance(self.caller, LinkCaller | TokenCaller) else self.caller.session_id

    def using(self, request_context: RequestContext) -> Runner:
        runner = copy(self)
        runner.request_context = request_context
        return runner

    async def run(
        self,
        *calls: Call,
        writes: bool = False,
        unbatched: bool = False,
        continues: bool = False,
        now: datetime | None = None,
    ) -> Answer:
        """All or nothing, in one round trip. That may be a batch with other users' requests, unless `unbatched`.

        With `continues`, these are further steps of the save that this transaction has begun.
        """
        now, user = now or self.clock(), self.caller.user_id
        request = encode(
            {
                "caller": self.caller,
                "now": now,
                "zone_hint": self.request_context.zone_hint,
                "calls": calls,
                "continues": continues,
            }
        )
        self._session.was_checked = True
        try:
            if self._transaction:
                rows = await self._transaction.query(_RUN, request, _LONG_ANSWER_SECONDS)
            elif unbatched or not (rows := await self._batcher.submit(user, request, writes=writes) or []):
                async with self._pool.connection(user) as connection:
                    rows = await connection.query(_RUN, request, ANSWER_SECONDS, committing=writes)
        except SessionEnded:
            self._session.has_ended = True
            raise
        return Answer(_PROFILE.result(rows[0]), now, rows[1:])

    async def call(self, function: Function[Result], argument: object, *, writes: bool = False) -> Result:
        # Writes outside history are rare, and may wait for locks.
        return function.result((await self.run(function(argument), writes=writes, unbatched=writes)).values[0])

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Runner]:
        """For several statements that stand or fall together, each of which may take a minute. Two more round trips."""
        if self._transaction:
            yield self
            return
        self._session.was_checked = True
        async with self._pool.connection(self.caller.user_id) as connection:
            runner = copy(self)
            runner._transaction = connection
            try:
                await connection.query(_BEGIN, None, ANSWER_SECONDS)
                yield runner
                await connection.query("commit", None, _LONG_ANSWER_SECONDS, committing=True)
            except Exception:
                if not connection.closed:
                    with suppress(Unavailable):
                        await connection.query("rollback", None, ANSWER_SECONDS)
                raise

    async def confirm_session(self) -> None:
        """Raise if the session is over. Asks the database only if nothing else has."""
        if self._session.has_ended:
            raise SessionEnded("The session has ended.")
        if not self._session.was_checked:
            await self.run()


class BaseRepository:
    """One part of the repository: typed methods over the SQL functions of one subject."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
