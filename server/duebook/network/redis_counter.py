"""Counts hits in Redis, so that all replicas share a limit."""

import asyncio
import time

from redis import RedisError
from redis.asyncio import Redis

from duebook.domain.text import digest
from duebook.logs import log

_ANSWER_SECONDS = 0.25
_REST_SECONDS = 5


class RedisCounter:
    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(url)
        self._resting_until = 0.0

    async def aclose(self) -> None:
        await self._redis.aclose()

    async def count(self, key: str, seconds: int) -> tuple[int, float] | None:
        """The hits in this window and the seconds left of it, or None while Redis is away."""
        if time.monotonic() < self._resting_until:
            return None
        name = f"duebook:rate:{digest(key)[:32]}"  # keys may hold an email address
        try:
            async with asyncio.timeout(_ANSWER_SECONDS), self._redis.pipeline() as pipeline:
                pipeline.set(name, 0, ex=seconds, nx=True)
                pipeline.incr(name)
                pipeline.pttl(name)
                _, hits, milliseconds = await pipeline.execute()
        except (RedisError, OSError, TimeoutError) as error:
            self._resting_until = time.monotonic() + _REST_SECONDS
            log.warning("redis_failed", kind=type(error).__name__)
            return None
        return hits, milliseconds / 1000
