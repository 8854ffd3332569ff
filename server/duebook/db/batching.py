"""On a busy worker, requests that are ready at the same moment go to the database together.

One trip for several costs the server and Postgres far less than a trip each. Every request still checks its own
session and runs as its own user. If Postgres refuses one of them, or the trip is slow, none of it counts, and each goes
again by itself: so nobody gets another's refusal, or waits long for another's work.
"""

import asyncio
import time
from collections import deque
from itertools import accumulate, pairwise
from typing import NamedTuple

import psycopg

from duebook.db import failures
from duebook.db.calls import Request, Rows
from duebook.db.pool import Pool
from duebook.logs import log

# One value, as Postgres sends many rows in small pieces, each of which wakes the server. No JSON holds the separator.
_RUN_EACH = """
    select string_agg(coalesce(answer::text, 'null'), chr(30) order by seat, place)
    from jsonb_array_elements($1) with ordinality requests(request, seat),
      duebook.run_as_user(request) with ordinality answers(answer, place)
"""
_TIME_LIMIT = "50ms"
_MOST_REQUESTS = 16
_MOST_BYTES = 4_000  # a larger request is work enough for a trip of its own
# After a trip that came to nothing, sharing rests for so many times as long. So little work is ever done twice.
_REST_FACTOR = 10
# A worker is busy at so many requests in so long. A quiet one has CPU to spare, and does not look for company.
_BUSY_REQUESTS, _BUSY_SECONDS = 32, 0.1


class _Seat(NamedTuple):
    request: Request
    outcome: asyncio.Future["_Outcome"]


_Trip = dict[str, _Seat]  # by user
_Outcome = Rows | Exception | None


class Batcher:
    def __init__(self, pool: Pool, answer_seconds: float) -> None:
        self._pool, self._answer_seconds = pool, answer_seconds
        self._boarding: _Trip = {}
        self._under_way: set[asyncio.Task[None]] = set()  # the event loop keeps no hold on a task
        self._resting_until = 0.0
        self._latest_requests = deque([0.0], _BUSY_REQUESTS)

    async def join(self, user: str, request: Request) -> Rows | None:
        """None if it must go by itself. A user has one seat a trip, so a flood keeps to its share of the pool."""
        if not self._is_sharing() or len(request.json) > _MOST_BYTES or user in self._boarding:
            return None
        loop = asyncio.get_running_loop()
        if not 0 < len(self._boarding) < _MOST_REQUESTS:
            self._boarding = {}
            loop.call_soon(self._leave_when_quiet, self._boarding, 0)
        seat = self._boarding[user] = _Seat(request, loop.create_future())
        if isinstance(outcome := await seat.outcome, Exception):
            raise outcome
        return outcome

    def _is_sharing(self) -> bool:
        self._latest_requests.append(now := time.monotonic())
        return now - self._latest_requests[0] < _BUSY_SECONDS and now >= self._resting_until

    def _leave_when_quiet(self, trip: _Trip, seats_before: int) -> None:
        """It waits for no clock, only until a turn of the event loop has brought nobody new."""
        if len(trip) > seats_before:
            asyncio.get_running_loop().call_soon(self._leave_when_quiet, trip, len(trip))
            return
        if trip is self._boarding:
            self._boarding = {}
        if len(seats := [seat for seat in trip.values() if not seat.outcome.cancelled()]) < 2:
            for seat in seats:
                _tell(seat, None)
            return
        travelling = asyncio.create_task(self._travel(seats))
        self._under_way.add(travelling)
        travelling.add_done_callback(self._under_way.discard)

    async def _travel(self, seats: list[_Seat]) -> None:
        try:
            outcomes = await self._outcomes([seat.request for seat in seats])
        except Exception as error:  # such as a full pool
            outcomes = [error] * len(seats)
        for seat, outcome in zip(seats, outcomes, strict=True):
            _tell(seat, outcome)

    async def _outcomes(self, requests: list[Request]) -> list[_Outcome]:
        together = b"[%s]" % b",".join(request.json for request in requests)
        nobody = object()  # so that it waits behind no one user's calls
        connection = await self._pool.acquire(nobody)
        started = time.monotonic()
        try:
            answers = await connection.ask_within(_TIME_LIMIT, _RUN_EACH, together, self._answer_seconds)
        except psycopg.Error as error:
            if connection.was_lost(error):
                return [failures.connection_lost(error.sqlstate, committing=request.writes) for request in requests]
            log.info("shared_trip_split", cause=error.sqlstate, requests=len(requests))
            self._resting_until = started + (time.monotonic() - started) * (1 + _REST_FACTOR)
            return [None] * len(requests)
        finally:
            await self._pool.release(nobody, connection)
        rows: Rows = [*answers.split(b"\x1e")]
        bounds = [0, *accumulate(request.rows for request in requests)]
        assert bounds[-1] == len(rows)
        return [rows[start:end] for start, end in pairwise(bounds)]


def _tell(seat: _Seat, outcome: _Outcome) -> None:
    if not seat.outcome.cancelled():
        seat.outcome.set_result(outcome)
