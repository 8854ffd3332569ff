"""psycopg's pool, shared fairly between users: none may hold every connection, and no queue is endless."""

import asyncio
from collections.abc import Hashable

from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool, PoolClosed, PoolTimeout

from duebook.db import failures
from duebook.db.calls import Rows
from duebook.db.connection import Connection, LoginBackoff

_WAIT_SECONDS = 5
_MOST_WAITING = 1000
_MOST_WAITING_PER_USER = 200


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
        self._shares: dict[Hashable, _Share] = {}
        self._waits: set[asyncio.Timeout] = set()
        self._queued: set[asyncio.Timeout] = set()  # those of them that have their user's turn
        self._pool = AsyncConnectionPool(
            url,
            connection_class=Connection,
            # Nothing is prepared on a connection, so this works behind any pooler.
            kwargs={
                "autocommit": True,
                "prepare_threshold": None,
                "client_encoding": "UTF8",
                "keepalives_idle": 30,
                "backoff": LoginBackoff(),
            },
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

    async def ask(
        self, user: Hashable, statement: str, parameter: bytes | None, seconds: float, *, committing: bool = False
    ) -> Rows:
        connection = await self.acquire(user)
        try:
            return await connection.ask(statement, parameter, seconds, committing=committing)
        finally:
            await self.release(user, connection)

    async def acquire(self, user: Hashable) -> Connection:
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

    async def release(self, user: Hashable, connection: Connection) -> None:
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
        while True:
            connection, is_alive = await self._pool.getconn(), False
            try:
                if is_alive := await connection.is_alive():
                    return connection
            finally:
                if not is_alive:
                    await connection.close()
                    await self._pool.putconn(connection)

    def _leave(self, user: Hashable, had_turn: bool) -> None:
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
