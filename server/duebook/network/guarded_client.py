"""The one way to fetch an address that someone else chose: a client's metadata, a push endpoint, a webhook, a file.

It speaks HTTPS to public addresses only, follows no redirect, keeps no cookie and uses no proxy. The address is
checked where the socket is opened, so a name cannot answer one thing to the check and another to the connection.
"""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpcore
import httpx

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]
AddressRule = Callable[[Address], bool]

_CONNECTIONS = 128
_SECONDS_BEFORE_NEXT_ADDRESS = 3
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# What `is_global` lets through in some Pythons: protocol assignments, 6to4, documentation, and Azure's host agent.
_SPECIAL = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20", "168.63.129.16")]


class FetchError(Exception):
    """Its message is a sentence for the person who gave the address, and holds no path or query."""


class AddressRefused(FetchError):
    """The address is not HTTPS, or not public. Trying again will not help."""


class AnswerTooLarge(FetchError):
    """The body is longer than the caller allowed."""


class Unreachable(FetchError):
    """No answer came: the name, the connection, the certificate or the time. Trying later may help."""


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: httpx.Headers
    body: bytes


def is_public(address: Address) -> bool:
    if address in _NAT64:  # how a host without IPv4 reaches the IPv4 address in the last 32 bits
        return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(place[0]) for *_, place in found]


def https_url(url: str) -> httpx.URL:
    """Raises AddressRefused for what could never be fetched. It asks no resolver."""
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url)
        if parsed.scheme == "https" and parsed.host and not parsed.userinfo and 0 < (parsed.port or 443) < 2**16:
            return parsed
    raise AddressRefused("The address must start with https://, name a host, and hold no user name or password.")


class GuardedClient:
    """Tests pass their own resolver, CA (PEM text) and address rule. No setting does."""

    def __init__(
        self, *, resolver: Resolver = system_resolver, ca: str | None = None, address_rule: AddressRule = is_public
    ) -> None:
        self._sockets, self._ca = _CheckedSockets(resolver, address_rule), ca
        self._semaphore = asyncio.Semaphore(_CONNECTIONS)
        self._idle: list[_Transport] = []  # the latest last

    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        most_bytes: int,
        seconds: float,
    ) -> Answer:
        """The answer whatever its status, a redirect included. `seconds` covers all, from the name to the last byte."""
        target = https_url(url)
        request = httpx.Request(method, target, headers=headers, content=content)
        request.headers.setdefault("User-Agent", "Duebook")
        request.headers["Accept-Encoding"] = "identity"  # nothing is inflated, so the cap holds for memory too
        try:
            async with (
                asyncio.timeout(seconds),
                self._semaphore,
                self._connection_to(target.netloc) as transport,
                aclosing(await transport.handle_async_request(request)) as response,
            ):
                return Answer(response.status_code, response.headers, await _body(response, most_bytes))
        except TimeoutError:
            raise Unreachable(f"{target.host} did not answer within {seconds:g} seconds.") from None
        except (httpx.TransportError, OSError, UnicodeError) as error:  # UnicodeError: a name that DNS cannot spell
            raise Unreachable(f"{target.host} could not be reached.") from error

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """Made on first use: most workers never pay for loading the CAs."""
        return ssl.create_default_context(cadata=self._ca) if self._ca else httpx.create_ssl_context()

    @asynccontextmanager
    async def _connection_to(self, netloc: bytes) -> AsyncIterator["_Transport"]:
        """Not one pool of httpcore's, which polls all its sockets twice a request: that tripled the cost of a push."""
        if transport := next((each for each in reversed(self._idle) if each.netloc == netloc), None):
            self._idle.remove(transport)
        transport = transport or _Transport(netloc, self._sockets, self._tls)
        try:
            yield transport
        finally:
            self._idle.append(transport)
            if len(self._idle) > _CONNECTIONS:
                await self._idle.pop(0).aclose()


async def _body(response: httpx.Response, most_bytes: int) -> bytes:
    body = bytearray()
    declared = int(response.headers.get("Content-Length", 0))
    if declared <= most_bytes:
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > most_bytes:
                break
    if max(declared, len(body)) > most_bytes:
        raise AnswerTooLarge(f"The answer is longer than {most_bytes:,} bytes.")
    return bytes(body)


class _CheckedSockets(httpcore.AsyncNetworkBackend):
    def __init__(self, resolver: Resolver, address_rule: AddressRule) -> None:
        self._resolver, self._address_rule = resolver, address_rule

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await self._resolver(host)
        if not addresses or not all(self._address_rule(ip_address(each)) for each in addresses):
            raise AddressRefused(f"{host} is not a public address.")
        sockets = httpcore.AnyIOBackend()
        for address in addresses[:-1]:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await sockets.connect_tcp(address, port, _SECONDS_BEFORE_NEXT_ADDRESS)
        return await sockets.connect_tcp(addresses[-1], port)


class _Transport(httpx.AsyncHTTPTransport):
    """One connection of httpx's own transport, which has no argument for how sockets are opened."""

    def __init__(self, netloc: bytes, sockets: _CheckedSockets, tls: ssl.SSLContext) -> None:
        self.netloc = netloc
        self._pool = httpcore.AsyncConnectionPool(tls, max_connections=1, keepalive_expiry=30, network_backend=sockets)
