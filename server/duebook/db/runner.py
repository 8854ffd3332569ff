"""Runs SQL functions as one user. Every statement checks their session, then takes their role."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct

from duebook.db.calls import Call, Function, Request, Result, Rows, encode
from duebook.domain.caller import Caller, RequestContext
from duebook.domain.dates import Clock
from duebook.domain.errors import SessionEnded, Unavailable
from duebook.domain.reminders import AvailableChannels
from duebook.domain.workspace import Profile

if TYPE_CHECKING:  # stdio lists its tools before it loads the database driver
    from duebook.db.batching import Batcher
    from duebook.db.connection import Connection
    from duebook.db.pool import Pool

# A little over the statement's timeout, so that Postgres gives up first when it can.
ANSWER_SECONDS = 11
_LONG_ANSWER_SECONDS = 61

_RUN = "select duebook.run_as_user($1)"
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
        return self.caller.session_id

    def using(self, request_context: RequestContext) -> Runner:
        runner = copy(self)
        runner.request_context = request_context
        return runner

    async def run(
        self, *calls: Call, writes: bool = False, own_trip: bool = False, now: datetime | None = None
    ) -> Answer:
        """All or nothing, in one round trip. Other users may share that, unless it needs its `own_trip`."""
        now, user = now or self.clock(), self.caller.user_id
        request = Request(encode({"caller": self._identity(now), "calls": calls}), 1 + len(calls), writes)
        self._session.was_checked = True
        try:
            if self._transaction:
                rows = await self._transaction.ask(_RUN, request.json, _LONG_ANSWER_SECONDS)
            elif not own_trip and (shared := await self._batcher.join(user, request)):
                rows = shared
            else:
                rows = await self._pool.ask(user, _RUN, request.json, ANSWER_SECONDS, committing=writes)
        except SessionEnded:
            self._session.has_ended = True
            raise
        return Answer(_PROFILE.result(rows[0]), now, rows[1:])

    async def call(self, function: Function[Result], argument: object, *, writes: bool = False) -> Result:
        # Writes outside history are rare, and may wait for locks.
        return function.result((await self.run(function(argument), writes=writes, own_trip=writes)).values[0])

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Runner]:
        """For several statements that stand or fall together, each of which may take a minute. Two more round trips."""
        if self._transaction:
            yield self
            return
        self._session.was_checked = True
        runner, connection = copy(self), await self._pool.acquire(self.caller.user_id)
        runner._transaction = connection
        try:
            await connection.ask(_BEGIN, None, ANSWER_SECONDS)
            yield runner
            await connection.ask("commit", None, _LONG_ANSWER_SECONDS, committing=True)
        except Exception:
            if not connection.closed:
                with suppress(Unavailable):
                    await connection.ask("rollback", None, ANSWER_SECONDS)
            raise
        finally:
            await self._pool.release(self.caller.user_id, connection)

    async def confirm_session(self) -> None:
        """Raise if the session is over. Asks the database only if nothing else has."""
        if self._session.has_ended:
            raise SessionEnded("The session has ended.")
        if not self._session.was_checked:
            await self.run()

    def _identity(self, now: datetime) -> dict[str, Any]:
        identity: dict[str, Any] = {"user_id": self.caller.user_id, "session_id": self.caller.session_id, "now": now}
        if self.caller.in_browser:
            identity["in_browser"] = True
        if self.caller.link_hash:
            identity["link_hash"] = self.caller.link_hash
        if self.request_context.zone_hint:
            identity["zone_hint"] = self.request_context.zone_hint
        return identity


class BaseRepository:
    """One part of the repository: typed methods over the SQL functions of one subject."""

    __slots__ = ("_runner",)

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
