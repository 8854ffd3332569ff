"""On a busy worker, requests that are ready at the same moment go to the database as one batch.

That costs the server and Postgres far less than a round trip each. Every request still checks its own session and runs
as its own user. If Postgres refuses one of them, or the batch is slow, it is rolled back and each request is sent again
alone. So nobody gets another's error, or waits long for another's work.
"""

import asyncio
import time
from collections import deque
from typing import NamedTuple

from psycopg import sql

from duebook.db import failures
from duebook.db.calls import ANSWER_SECONDS, Rows
from duebook.db.pool import Pool
from duebook.db.schema_version import ON_OUR_SCHEMA
from duebook.domain.errors import DuebookError
from duebook.logs import log

# A timeout needs a statement of its own, and two statements in one round trip cannot have bound parameters. psycopg's
# pipeline would allow them, but its closing Flush can reach PgBouncer late, and then ties up a server connection.
_RUN_BATCH = sql.SQL(f"set local statement_timeout = {{}}; select duebook.run_batch({{}}) {ON_OUR_SCHEMA}")
_TIMEOUT = "50ms"
_MOST_ITEMS = 16
_MOST_BYTES = 4_000  # a larger request is worth a round trip of its own
# After a failed batch, batching pauses for so many times as long as that took. So little work is ever done twice.
_PAUSE_FACTOR = 10
# A worker is busy at so many requests in so long. A quiet one has CPU to spare, and does not batch.
_BUSY_REQUESTS, _BUSY_SECONDS = 32, 0.1

_Result = Rows | Exception | None  # None: send it alone


class _Item(NamedTuple):
    request: bytes
    result: asyncio.Future[_Result]


class Batcher:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._open_batch: dict[str, _Item] = {}  # by user
        self._tasks: set[asyncio.Task[None]] = set()  # the event loop keeps no reference to a task
        self._paused_until = 0.0
        self._latest_requests = deque([0.0], _BUSY_REQUESTS)

    async def submit(self, user: str, request: bytes, *, writes: bool) -> Rows | None:
        """None if it must be sent alone. A user has one item in a batch, so a flood keeps to its share of the pool."""
        self._latest_requests.append(now := time.monotonic())
        is_batching = now - self._latest_requests[0] < _BUSY_SECONDS and now >= self._paused_until
        if not is_batching or len(request) > _MOST_BYTES or user in self._open_batch:
            return None
        if not 0 < len(self._open_batch) < _MOST_ITEMS:
            self._open_batch = {}
            self._tasks.add(task := asyncio.create_task(self._flush(self._open_batch)))
            task.add_done_callback(self._tasks.discard)
        item = self._open_batch[user] = _Item(request, asyncio.get_running_loop().create_future())
        if isinstance(result := await item.result, failures.ConnectionLost):
            raise failures.ConnectionLost(committing=writes)
        if isinstance(result, Exception):
            raise result
        return result

    async def _flush(self, batch: dict[str, _Item]) -> None:
        """It waits for no clock, only until a turn of the event loop has brought nothing new."""
        size = 0
        while size < (size := len(batch)):
            await asyncio.sleep(0)
        if batch is self._open_batch:
            self._open_batch = {}
        items = [item for item in batch.values() if not item.result.cancelled()]
        try:
            results = len(items) > 1 and await self._send([item.request for item in items])
        except Exception as error:  # such as a full pool
            results = [error] * len(items)
        for item, result in zip(items, results or [None] * len(items), strict=True):
            if not item.result.cancelled():
                item.result.set_result(result)

    async def _send(self, requests: list[bytes]) -> list[_Result] | None:
        statement = _RUN_BATCH.format(_TIMEOUT, (b"[%s]" % b",".join(requests)).decode())
        async with self._pool.connection(object()) as connection:  # it waits behind no one user's calls
            started = time.monotonic()
            try:
                answer = (await connection.query(statement, None, ANSWER_SECONDS))[0] or b"!"
            except failures.ConnectionLost:
                raise
            except DuebookError:  # outside run_batch, and logged already
                answer = b"!"
        if not answer.startswith(b"!"):
            return [[*results.split(b"\x1e")] for results in answer.split(b"\x1d")]
        log.info("batch_split", cause=answer[1:].decode(), requests=len(requests))
        self._paused_until = started + (time.monotonic() - started) * (1 + _PAUSE_FACTOR)
        return None
