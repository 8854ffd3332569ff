"""One of psycopg's connections, on which no wait is endless."""

import asyncio
import os
import select
import socket
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import psycopg

from duebook.db import failures
from duebook.db.calls import Rows
from duebook.logs import log

_CONNECT_SECONDS = 3
_KEPT_BYTES = 10_000
# It must be a statement of its own, and lasts until the pipeline ends its transaction.
_LIMIT_TIME = "select set_config('statement_timeout', $1, true)"


class Connection(psycopg.AsyncConnection[Any]):
    @classmethod
    async def connect(cls, conninfo: str = "", **options: Any) -> Self:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                return await super().connect(conninfo, **options)
        except (psycopg.Error, TimeoutError) as error:
            log.warning("database_failed", kind="cannot connect", cause=str(error) or "no answer")
            raise

    async def ask(self, statement: str, parameter: bytes | None, seconds: float, *, committing: bool = False) -> Rows:
        """As `fetch`, with errors that are safe to show. `committing` says what a lost answer would mean."""
        try:
            return await self.fetch(statement, parameter, seconds)
        except psycopg.Error as error:
            if self.was_lost(error):
                raise failures.connection_lost(error.sqlstate, committing=committing) from None
            raise failures.refused_statement(
                error.sqlstate or "", error.diag.message_primary or "", error.diag.message_detail
            ) from None

    async def fetch(self, statement: str, parameter: bytes | None, seconds: float, *, time_limit: str = "") -> Rows:
        """The first value of each row, in one round trip. Postgres gives up after `time_limit`, if there is one."""
        # Cancelling would wait for the server's word, which a frozen one never gives.
        timer = asyncio.get_running_loop().call_later(seconds, self._cut)
        # A kept cursor saves setting up its adapters, but also holds on to its last parameter.
        cursor = self._cursor if len(parameter or b"") < _KEPT_BYTES else psycopg.AsyncRawCursor(self)
        parameters = None if parameter is None else (parameter.decode(),)
        try:
            if time_limit:
                async with self.pipeline():
                    await cursor.execute(_LIMIT_TIME, (time_limit,))
                    await cursor.execute(statement, parameters)
            else:
                await cursor.execute(statement, parameters)
        finally:
            timer.cancel()
        rows = cursor.pgresult
        assert rows is not None
        values = [rows.get_value(row, 0) for row in range(rows.ntuples)]
        rows.clear()
        return values

    def was_lost(self, error: psycopg.Error) -> bool:
        """Or else Postgres refused the statement, and its transaction changed nothing."""
        return self.closed or not error.sqlstate

    def has_hung_up(self) -> bool:
        """An idle connection has nothing to read, unless Postgres has ended it."""
        poll = select.poll()
        poll.register(self.pgconn.socket, select.POLLIN)
        return bool(poll.poll(0))

    @cached_property
    def _cursor(self) -> psycopg.AsyncRawCursor[Any]:
        return psycopg.AsyncRawCursor(self)

    def _cut(self) -> None:
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.pgconn.socket)) as same_socket:
            same_socket.shutdown(socket.SHUT_RDWR)
