"""Rate limits in fixed windows: counted in this process, or in Redis when replicas share them."""

import math
import time

from duebook.settings import Settings, parse_rate

_SWEEP_SECONDS = 60


class HitCounter:
    """Not the memory store of the `limits` package, which scans all its keys a hundred times a second."""

    def __init__(self) -> None:
        self._windows: dict[str, tuple[float, int]] = {}
        self._next_sweep = 0.0

    def count(self, key: str, seconds: int) -> tuple[int, float]:
        """The hits in this window, this one included, and the seconds left of it."""
        now = time.monotonic()
        if now > self._next_sweep:
            self._windows = {key: window for key, window in self._windows.items() if window[0] > now}
            self._next_sweep = now + _SWEEP_SECONDS
        ends, hits = self._windows.get(key, (0.0, 0))
        if ends <= now:
            ends, hits = now + seconds, 0
        self._windows[key] = ends, hits + 1
        return hits + 1, ends - now

    def refund(self, key: str) -> None:
        if window := self._windows.get(key):
            self._windows[key] = window[0], max(window[1] - 1, 0)


class RateLimiter:
    """Each `_delay` method counts one hit, and gives 0 or the seconds to wait."""

    def __init__(self, settings: Settings) -> None:
        self.call_rate = settings.duebook_rate_limit
        self._redis = None
        if url := settings.duebook_redis_url:
            from duebook.network.redis_counter import RedisCounter  # its library takes 19 MB

            self._redis = RedisCounter(url.get_secret_value())
        self._here = HitCounter()

    async def aclose(self) -> None:
        if self._redis:
            await self._redis.aclose()

    async def call_delay(self, user_id: str) -> int:
        return await self.attempt_delay(user_id, self.call_rate)

    async def attempt_delay(self, key: str, rate: str) -> int:
        allowed, seconds = parse_rate(rate)
        # Always counted here too, so that the limit still holds for each process while Redis is away.
        hits, remaining = self._here.count(key, seconds)
        if self._redis and hits <= allowed and (shared := await self._redis.count(key, seconds)):
            hits, remaining = shared
        return max(1, math.ceil(remaining)) if hits > allowed else 0

    async def refund(self, key: str) -> None:
        """One hit that turned out not to count."""
        self._here.refund(key)
        if self._redis:
            await self._redis.refund(key)
