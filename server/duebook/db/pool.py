"""psycopg's pool, shared fairly between users: none may hold every connection, and no queue is endless."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool, PoolClosed, PoolTimeout

from duebook.db import failures
from duebook.db.connection import Connection, LoginBackoff

_WAIT_SECONDS = 5
_MOST_WAITING = 1000
_MOST_WAITING_PER_USER = 200
# Nothing is prepared on a connection, so this works behind any pooler.
_OPTIONS = {"autocommit": True, "prepare_threshold": None, "client_encoding": "UTF8", "keepalives_idle": 30}


class Pool:
    def __init__(self, url: str, size: int) -> None:
        self._per_user = max(1, size // 3)
        self._semaphores: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._waiting: dict[Hashable, set[asyncio.Timeout]] = {}  # by the semaphore or pool that they wait for
        self._pool = AsyncConnectionPool(
            url,
            connection_class=Connection,
            kwargs=_OPTIONS | {"backoff": LoginBackoff()},
            min_size=0,
            max_size=size,
            reconnect_timeout=0,  # the next call tries again, so the pool need not
            reconnect_failed=self._end_waits,
            open=False,
        )
        self.open, self.close = self._pool.open, self._pool.close

    @asynccontextmanager
    async def connection(self, user: Hashable) -> AsyncIterator[Connection]:
        semaphore = self._semaphores.setdefault(user, asyncio.Semaphore(self._per_user))
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(_WAIT_SECONDS) as timeout:
                    with self._queued(semaphore, timeout, _MOST_WAITING_PER_USER):
                        await held.enter_async_context(semaphore)
                    with self._queued(self._pool, timeout, _MOST_WAITING):
                        connection = await self._live_connection()
            except (TimeoutError, PoolTimeout, PoolClosed) as error:
                raise failures.busy(type(error).__name__) from None
            held.push_async_callback(self._give_back, connection)
            yield connection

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

    @contextmanager
    def _queued(self, queue: Hashable, timeout: asyncio.Timeout, most: int) -> Iterator[None]:
        if len(waiting := self._waiting.setdefault(queue, set())) >= most:
            raise failures.busy("too many calls" if queue is self._pool else "too many calls of one user")
        waiting.add(timeout)
        try:
            yield
        finally:
            waiting.remove(timeout)
            if not waiting:
                del self._waiting[queue]

    async def _give_back(self, connection: Connection) -> None:
        if connection.closed:
            # After a failover the others are as dead, and each would cost a call its whole timeout.
            await self._pool.drain()
        elif connection.info.transaction_status != TransactionStatus.IDLE:
            await connection.close()
        await self._pool.putconn(connection)

    def _end_waits(self, pool: object) -> None:
        """With Postgres down and no connection to hand on, those who wait are told now, not after five seconds."""
        if not self._pool.get_stats()["pool_size"]:
            for timeout in (each for waiting in self._waiting.values() for each in waiting if not each.expired()):
                timeout.reschedule(0)
