"""psycopg's pool, shared fairly between users: none may hold every connection, and no queue is endless."""

import asyncio
import os
import select
import socket
from contextlib import suppress
from functools import cached_property
from typing import Any, Self

import psycopg
from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool, PoolClosed, PoolTimeout

from duebook.db import failures
from duebook.logs import log

_CONNECT_SECONDS = 3
_WAIT_SECONDS = 5
_MOST_WAITING = 1000
_MOST_WAITING_PER_USER = 200
_KEPT_BYTES = 10_000


class Connection(psycopg.AsyncConnection[Any]):
    @classmethod
    async def connect(cls, conninfo: str = "", **options: Any) -> Self:
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                return await super().connect(conninfo, **options)
        except (psycopg.Error, TimeoutError) as error:
            log.warning("database_failed", kind="cannot connect", cause=str(error) or "no answer")
            raise

    async def ask(
        self, statement: str, parameter: bytes | None, seconds: float, *, committing: bool = False
    ) -> list[bytes | None]:
        """The first value of each row, in one round trip. `committing` says what a lost answer would mean."""
        # Cancelling would wait for the server's word, which a frozen one never gives.
        timer = asyncio.get_running_loop().call_later(seconds, self._cut)
        # A kept cursor saves setting up its adapters, but also holds on to its last parameter.
        cursor = self._cursor if len(parameter or b"") < _KEPT_BYTES else psycopg.AsyncRawCursor(self)
        try:
            await cursor.execute(statement, None if parameter is None else (parameter.decode(),))
        except psycopg.Error as error:
            if self.closed or not error.sqlstate:
                raise failures.connection_lost(error.sqlstate or "no answer", committing=committing) from None
            raise failures.refused_statement(
                error.sqlstate, error.diag.message_primary or "", error.diag.message_detail
            ) from None
        finally:
            timer.cancel()
        rows = cursor.pgresult
        assert rows is not None
        values = [rows.get_value(row, 0) for row in range(rows.ntuples)]
        rows.clear()
        return values

    @cached_property
    def _cursor(self) -> psycopg.AsyncRawCursor[Any]:
        return psycopg.AsyncRawCursor(self)

    def has_hung_up(self) -> bool:
        """An idle connection has nothing to read, unless Postgres has ended it."""
        poll = select.poll()
        poll.register(self.pgconn.socket, select.POLLIN)
        return bool(poll.poll(0))

    def _cut(self) -> None:
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.pgconn.socket)) as same_socket:
            same_socket.shutdown(socket.SHUT_RDWR)


class _Share:
    """One user's part of the pool, which exists only while they use it."""

    __slots__ = ("calls", "turns")

    def __init__(self, size: int) -> None:
        self.turns, self.calls = asyncio.Semaphore(size), 0


class Pool:
    def __init__(self, url: str, size: int) -> None:
        self._share_size = max(1, size // 3)
        # The pool has a queue of its own, but waiting there starts a task, which costs a tenth of a call.
        self._connections = asyncio.Semaphore(size)
        self._shares: dict[str, _Share] = {}
        self._waits: set[asyncio.Timeout] = set()
        self._queued: set[asyncio.Timeout] = set()  # those of them that have their user's turn
        self._pool = AsyncConnectionPool(
            url,
            connection_class=Connection,
            # Nothing is prepared on a connection, so this works behind any pooler.
            kwargs={"autocommit": True, "prepare_threshold": None, "client_encoding": "UTF8", "keepalives_idle": 30},
            min_size=0,
            max_size=size,
            reconnect_timeout=0,  # the next call tries again, so the pool need not
            reconnect_failed=self._end_waits,
            open=False,
        )

    async def open(self) -> None:
        await self._pool.open()

    async def close(self) -> None:
        await self._pool.close()

    async def acquire(self, user: str) -> Connection:
        share = self._shares.get(user) or self._shares.setdefault(user, _Share(self._share_size))
        if share.calls >= self._share_size + _MOST_WAITING_PER_USER:
            raise failures.busy("too many calls of one user")
        share.calls += 1
        has_turn = has_connection = False
        wait = asyncio.timeout(_WAIT_SECONDS)
        try:
            async with wait:
                self._waits.add(wait)
                has_turn = await share.turns.acquire()
                if len(self._queued) >= _MOST_WAITING:
                    raise failures.busy("too many calls")
                self._queued.add(wait)
                has_connection = await self._connections.acquire()
                return await self._live_connection()
        except BaseException as error:
            if has_connection:
                self._connections.release()
            self._leave(user, has_turn)
            if isinstance(error, TimeoutError | PoolTimeout | PoolClosed):
                raise failures.busy(type(error).__name__) from None
            raise
        finally:
            self._waits.discard(wait)
            self._queued.discard(wait)

    async def release(self, user: str, connection: Connection) -> None:
        try:
            if connection.closed:
                # After a failover the others are as dead, and each would cost a call its whole timeout.
                await self._pool.drain()
            elif connection.pgconn.transaction_status != TransactionStatus.IDLE:
                await connection.close()
            await self._pool.putconn(connection)
        finally:
            self._connections.release()
            self._leave(user, True)

    async def _live_connection(self) -> Connection:
        while (connection := await self._pool.getconn()).has_hung_up():
            await connection.close()
            await self._pool.putconn(connection)
        return connection

    def _leave(self, user: str, had_turn: bool) -> None:
        share = self._shares[user]
        share.calls -= 1
        if had_turn:
            share.turns.release()
        if not share.calls:
            del self._shares[user]

    def _end_waits(self, pool: object) -> None:
        """With Postgres down and no connection to hand on, those who wait are told now, not after five seconds."""
        if not self._pool.get_stats()["pool_size"]:
            for wait in self._waits:
                if not wait.expired():
                    wait.reschedule(0)
