"""A loopback stand-in for Supavisor, Supabase's pooler, with the two habits that PgBouncer lacks.

It sends a ParameterStatus to idle clients (lib/supavisor/client_handler.ex), and after ten failed logins in 150 seconds
it refuses every login for 120 (circuit_breaker.ex). Each client has a Postgres connection of its own.
"""

import asyncio
import struct
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

_ENCRYPTION_REQUESTS = (80877103, 80877104)


def _message(kind, body):
    return kind + struct.pack("!I", len(body) + 4) + body


_HEARTBEAT = _message(b"S", b"application_name\0Supavisor\0")
_BLOCKED = _message(b"E", b"SFATAL\0VFATAL\0CXX000\0MCircuit breaker open: Too many authentication errors\0\0")


async def _read_body(reader):
    (length,) = struct.unpack("!I", await reader.readexactly(4))
    return await reader.readexactly(length - 4)


class Supavisor:
    def __init__(self, database_url, heartbeat_seconds):
        self.heartbeats = self.logins = 0
        self._target, self._heartbeat_seconds = urlsplit(database_url), heartbeat_seconds
        self._failures, self._blocked_until, self._idle = [], 0, set()
        self._port, self._closing = Future(), Future()

    @property
    def url(self):
        credentials = self._target.netloc.rpartition("@")[0]
        return self._target._replace(netloc=f"{credentials}@127.0.0.1:{self._port.result()}").geturl()

    @property
    def failed_logins(self):
        return len(self._failures)

    @property
    def is_blocked(self):
        return time.monotonic() < self._blocked_until

    async def _serve(self):
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self._port.set_result(server.sockets[0].getsockname()[1])
        closing = asyncio.wrap_future(self._closing)
        while not (await asyncio.wait([closing], timeout=self._heartbeat_seconds))[0]:
            for client in self._idle:
                client.write(_HEARTBEAT)
                self.heartbeats += 1
        server.close()

    async def _connect(self, from_client, to_client):
        with suppress(asyncio.CancelledError, asyncio.IncompleteReadError, ConnectionError):
            while int.from_bytes((startup := await _read_body(from_client))[:4]) in _ENCRYPTION_REQUESTS:
                to_client.write(b"N")
            if self.is_blocked:
                to_client.write(_BLOCKED)
            else:
                from_postgres, to_postgres = await asyncio.open_connection("127.0.0.1", self._target.port)
                to_postgres.write(_message(b"", startup))
                await asyncio.gather(
                    self._relay_requests(from_client, to_postgres, to_client),
                    self._relay_answers(from_postgres, to_client),
                )
        self._idle.discard(to_client)
        to_client.close()

    async def _relay_requests(self, from_client, to_postgres, to_client):
        try:
            while data := await from_client.read(1 << 20):
                self._idle.discard(to_client)
                to_postgres.write(data)
        finally:
            to_postgres.close()

    async def _relay_answers(self, from_postgres, to_client):
        while True:
            kind, body = await from_postgres.readexactly(1), await _read_body(from_postgres)
            if (kind, body) == (b"R", bytes(4)):
                self.logins += 1
            elif kind == b"E" and b"\0C28P01\0" in body:
                self._note_failed_login()
            elif (kind, body) == (b"Z", b"I"):
                self._idle.add(to_client)
            to_client.write(_message(kind, body))

    def _note_failed_login(self):
        self._failures.append(now := time.monotonic())
        if sum(now - failure < 150 for failure in self._failures) >= 10:
            self._blocked_until = now + 120


@contextmanager
def supavisor(database_url, heartbeat_seconds=0.2):
    pooler = Supavisor(database_url, heartbeat_seconds)
    thread = threading.Thread(target=asyncio.run, args=[pooler._serve()])
    thread.start()
    try:
        yield pooler
    finally:
        pooler._closing.set_result(None)
        thread.join()
