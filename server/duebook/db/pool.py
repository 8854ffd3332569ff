"""psycopg's pool, shared fairly between users: none may hold every connection, and no queue is endless."""

import asyncio
import os
import select
import socket
from contextlib import suppress
from typing import Any, Self

import psycopg
from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool, PoolClosed, PoolTimeout, TooManyRequests

from duebook.db import failures
from duebook.logs import log

_CONNECT_SECONDS = 3
_WAIT_SECONDS = 5
_MOST_WAITING = 1000
_MOST_WAITING_PER_USER = 200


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
        cursor = psycopg.AsyncRawCursor(self)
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
        return [rows.get_value(row, 0) for row in range(rows.ntuples)]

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
        self._shares: dict[str, _Share] = {}
        self._waits: set[asyncio.Timeout] = set()
        self._pool = AsyncConnectionPool(
            url,
            connection_class=Connection,
            # Nothing is prepared on a connection, so this works behind any pooler.
            kwargs={"autocommit": True, "prepare_threshold": None, "client_encoding": "UTF8", "keepalives_idle": 30},
            min_size=0,
            max_size=size,
            max_waiting=_MOST_WAITING,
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
        has_turn = False
        wait = asyncio.timeout(_WAIT_SECONDS)
        try:
            async with wait:
                self._waits.add(wait)
                has_turn = await share.turns.acquire()
                return await self._live_connection()
        except BaseException as error:
            self._leave(user, has_turn)
            if isinstance(error, TimeoutError | PoolTimeout | PoolClosed | TooManyRequests):
                raise failures.busy(type(error).__name__) from None
            raise
        finally:
            self._waits.discard(wait)

    async def release(self, user: str, connection: Connection) -> None:
        try:
            if connection.closed:
                # After a failover the others are as dead, and each would cost a call its whole timeout to find that
                # out.
                await self._pool.drain()
            elif connection.pgconn.transaction_status != TransactionStatus.IDLE:
                await connection.close()
            await self._pool.putconn(connection)
        finally:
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
