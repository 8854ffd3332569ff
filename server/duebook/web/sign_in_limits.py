"""Limits on guessing passwords and codes and on sending email, by address and by where the request comes from."""

import ipaddress
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.domain.errors import Refused, Unavailable
from duebook.network.rate_limit import RateLimiter


class RateLimit(NamedTuple):
    name: str
    per_network: str
    per_email: str


# Counted apart, so that whoever uses up a stranger's password attempts does not lock them out of email links.
PASSWORDS = RateLimit("password", per_network="50 per 5 minutes", per_email="10 per 15 minutes")
EMAILS = RateLimit("email", per_network="50 per 15 minutes", per_email="5 per 15 minutes")
CODES = RateLimit("code", per_network="50 per 5 minutes", per_email="10 per 15 minutes")
LINKS = RateLimit("link", per_network="50 per 5 minutes", per_email="")


def network_of(client_ip: str) -> str:
    with suppress(ValueError):
        address = ipaddress.IPv6Address(client_ip)
        # One IPv6 subscriber holds a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return client_ip


class Attempt:
    """Counted before it is made, so that attempts sent all at once cannot slip past the limit."""

    def __init__(self, limiter: RateLimiter, limit: RateLimit, client_ip: str, target: str) -> None:
        self._limiter = limiter
        self._rates = {f"{limit.name}:from:{network_of(client_ip)}": limit.per_network}
        if target:
            self._rates[f"{limit.name}:for:{target}"] = limit.per_email

    async def count(self) -> None:
        for key, rate in self._rates.items():
            if delay := await self._limiter.attempt_delay(key, rate):
                raise TooManyAttempts(delay)

    @asynccontextmanager
    async def refund_unless_refused(self) -> AsyncIterator[None]:
        """For guesses: a right one, or one that Auth never judged, locks nobody out."""
        try:
            yield
        except (Unavailable, TooManyAttempts):
            await self._refund()
            raise
        await self._refund()

    @asynccontextmanager
    async def refund_on_failure(self) -> AsyncIterator[None]:
        """For emails: one that was not sent floods no inbox. It still counts against the network that asked."""
        try:
            yield
        except (Unavailable, Refused):
            await self._limiter.refund(list(self._rates)[-1])
            raise

    async def _refund(self) -> None:
        for key in self._rates:
            await self._limiter.refund(key)
