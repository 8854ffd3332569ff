"""Counts hits in Redis, so that all replicas share a limit."""

import asyncio
import time
from typing import Any

from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import Pipeline

from duebook.domain.text import sha256_hex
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
        name, commands = _name(key), self._redis.pipeline()
        commands.set(name, 0, ex=seconds, nx=True)
        commands.incr(name)
        commands.pttl(name)
        answers = await self._run(commands)
        return (answers[1], answers[2] / 1000) if answers else None

    async def refund(self, key: str) -> None:
        name, commands = _name(key), self._redis.pipeline()
        commands.set(name, 1, ex=1, nx=True)  # if the window has just ended, the new key must not stay for ever
        commands.decr(name)
        await self._run(commands)

    async def _run(self, commands: Pipeline) -> list[Any] | None:
        if time.monotonic() < self._resting_until:
            return None
        try:
            async with asyncio.timeout(_ANSWER_SECONDS), commands:
                return await commands.execute()
        except (RedisError, OSError, TimeoutError) as error:
            self._resting_until = time.monotonic() + _REST_SECONDS
            log.warning("redis_failed", kind=type(error).__name__)
            return None


def _name(key: str) -> str:
    return f"duebook:rate:{sha256_hex(key)[:32]}"  # keys may hold an email address
