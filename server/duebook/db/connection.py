"""A psycopg connection with a timeout on every wait."""

import asyncio
import os
import re
import select
import socket
import time
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import psycopg
from psycopg import generators
from psycopg.abc import PQGen
from psycopg.pq import ExecStatus
from psycopg.pq.abc import PGresult

from duebook.db import failures
from duebook.db.calls import Rows
from duebook.domain.errors import DuebookError
from duebook.logs import log

_CONNECT_SECONDS = 3
_KEPT_BYTES = 10_000
# It must be a statement of its own, and lasts for the transaction.
_LIMIT_TIME = "select set_config('statement_timeout', $1, true)"


class LoginBackoff:
    """Supabase's pooler blocks an address after ten failed logins, and with it servers that have the right password."""

    FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 30, 300

    def __init__(self) -> None:
        self.pause, self.until = 0, 0.0

    def note(self, error: Exception) -> None:
        # libpq gives no error code for a failed login.
        if re.search("password|authentication", str(error), re.IGNORECASE) and time.monotonic() >= self.until:
            self.pause = min(2 * self.pause or self.FIRST_PAUSE_SECONDS, self.LONGEST_PAUSE_SECONDS)
            self.until = time.monotonic() + self.pause


class Connection(psycopg.AsyncConnection[Any]):
    @classmethod
    async def connect(cls, conninfo: str = "", **options: Any) -> Self:
        backoff: LoginBackoff = options.pop("backoff")
        if time.monotonic() < backoff.until:
            raise psycopg.OperationalError("backing off after a refused login")
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                connection = await super().connect(conninfo, **options)
        except (psycopg.Error, TimeoutError) as error:
            log.warning("database_failed", kind="cannot connect", cause=str(error) or "no answer")
            backoff.note(error)
            raise
        backoff.pause = 0
        return connection

    async def ask(self, statement: str, parameter: bytes | None, seconds: float, *, committing: bool = False) -> Rows:
        """The first value of each row, in one round trip. `committing` says what a lost answer would mean."""
        # A kept cursor saves setting up its adapters, but also holds on to its last parameter.
        cursor = self._cursor if len(parameter or b"") < _KEPT_BYTES else psycopg.AsyncRawCursor(self)
        timer = self._cut_after(seconds)
        try:
            await cursor.execute(statement, None if parameter is None else (parameter.decode(),))
        except psycopg.Error as error:
            if self.was_lost(error):
                raise failures.connection_lost(error.sqlstate, committing=committing) from None
            raise failures.refused_statement(error.sqlstate or "", error.diag.message_primary or "") from None
        finally:
            timer.cancel()
        rows = cursor.pgresult
        assert rows is not None
        values = [rows.get_value(row, 0) for row in range(rows.ntuples)]
        rows.clear()
        return values

    async def ask_within(self, time_limit: str, statement: str, parameter: bytes, seconds: float) -> bytes:
        """One value, in one round trip, unless Postgres gives up after `time_limit`. It raises psycopg's errors."""
        timer = self._cut_after(seconds)
        try:
            results = await self.wait(
                self._as_one_transaction((_LIMIT_TIME, time_limit.encode()), (statement, parameter))
            )
        finally:
            timer.cancel()
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                raise psycopg.errors.error_from_result(result)
        return results[1].get_value(0, 0) or b""

    def _as_one_transaction(self, *statements: tuple[str, bytes]) -> PQGen[list[PGresult]]:
        """Not `pipeline()`, whose closing Flush can reach PgBouncer late, and then ties up a server connection."""
        self.pgconn.enter_pipeline_mode()
        for statement, parameter in statements:
            self.pgconn.send_query_params(statement.encode(), [parameter])
        self.pgconn.pipeline_sync()
        yield from generators.send(self.pgconn)
        results: list[PGresult] = []
        while not results or results[-1].status != ExecStatus.PIPELINE_SYNC:
            if self.closed:
                raise psycopg.OperationalError("the connection is lost")
            results += yield from generators.fetch_many(self.pgconn)
        self.pgconn.exit_pipeline_mode()
        return results

    def was_lost(self, error: psycopg.Error) -> bool:
        """Or else Postgres refused the statement, and its transaction changed nothing."""
        return self.closed or not error.sqlstate

    async def is_alive(self) -> bool:
        """An idle connection is readable only after a hang-up or a pooler's heartbeat. A query tells which."""
        poll = select.poll()
        poll.register(self.fileno(), select.POLLIN)
        try:
            return not poll.poll(0) or bool(await self.ask("select 1", None, _CONNECT_SECONDS))
        except DuebookError:
            return False

    @cached_property
    def _cursor(self) -> psycopg.AsyncRawCursor[Any]:
        return psycopg.AsyncRawCursor(self)

    def _cut_after(self, seconds: float) -> asyncio.TimerHandle:
        """Cancelling would wait for the server's word, which a frozen one never gives."""
        return asyncio.get_running_loop().call_later(seconds, self._cut)

    def _cut(self) -> None:
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.pgconn.socket)) as same_socket:
            same_socket.shutdown(socket.SHUT_RDWR)
