"""Limits on guessing passwords and on sending email, by address and by where the request comes from."""

import ipaddress
from contextlib import suppress
from typing import NamedTuple

from duebook.auth.supabase.connection import TooManyAttempts
from duebook.network.rate_limit import RateLimiter


class Allowance(NamedTuple):
    name: str
    per_network: str
    per_address: str


# Counted apart, so that whoever uses up a stranger's password attempts does not lock them out of email links.
PASSWORDS = Allowance("password", per_network="50 per 5 minutes", per_address="10 per 15 minutes")
EMAILS = Allowance("email", per_network="50 per 15 minutes", per_address="5 per 15 minutes")
LINKS = Allowance("link", per_network="50 per 5 minutes", per_address="")


def network_of(client_ip: str) -> str:
    with suppress(ValueError):
        address = ipaddress.IPv6Address(client_ip)
        # One IPv6 subscriber holds a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return client_ip


async def count_attempt(limiter: RateLimiter, allowance: Allowance, client_ip: str, email: str = "") -> None:
    delay = await limiter.attempt_delay(f"{allowance.name}:from:{network_of(client_ip)}", allowance.per_network)
    if email and not delay:
        delay = await limiter.attempt_delay(f"{allowance.name}:for:{email.lower()}", allowance.per_address)
    if delay:
        raise TooManyAttempts(delay)
