"""A psycopg connection with a timeout on every wait."""

import asyncio
import os
import re
import select
import socket
import time
from contextlib import suppress
from typing import Any, Self

import psycopg
from psycopg import sql

from duebook.db import failures
from duebook.db.calls import Rows
from duebook.domain.errors import DuebookError
from duebook.logs import log

_CONNECT_SECONDS = 3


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

    async def query(
        self, statement: str | sql.Composed, parameter: bytes | None, seconds: float, *, committing: bool = False
    ) -> Rows:
        """The first value of each row, in one round trip. `committing` says what a lost answer would mean."""
        cursor = psycopg.AsyncRawCursor(self)
        # Cancelling would wait for the server's reply, which a frozen one never gives.
        timer = asyncio.get_running_loop().call_later(seconds, self._shut_down_socket)
        try:
            await cursor.execute(statement, None if parameter is None else (parameter.decode(),))
        except psycopg.Error as error:
            if self.closed or not error.sqlstate:
                log.warning("database_failed", kind="connection lost", cause=error.sqlstate or "no answer")
                raise failures.ConnectionLost(committing=committing) from None
            raise failures.refused_statement(error.sqlstate, error.diag.message_primary or "") from None
        finally:
            timer.cancel()
        rows = (await cursor.set_result(-1)).pgresult
        assert rows is not None
        return [rows.get_value(row, 0) for row in range(rows.ntuples)]

    async def is_alive(self) -> bool:
        """An idle connection is readable only after a hang-up or a pooler's heartbeat. A query tells which."""
        poll = select.poll()
        poll.register(self.fileno(), select.POLLIN)
        try:
            return not poll.poll(0) or bool(await self.query("select 1", None, _CONNECT_SECONDS))
        except DuebookError:
            return False

    def _shut_down_socket(self) -> None:
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.fileno())) as same_socket:
            same_socket.shutdown(socket.SHUT_RDWR)
