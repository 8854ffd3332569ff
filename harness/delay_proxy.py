"""A TCP proxy on loopback that makes Postgres seem far away, and counts round trips on the wire."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

# What an idle server asks by itself, which is no part of any call.
_POLLS = (b"exchange_deliveries", b"queue_timed_events")


class DelayProxy:
    """A round trip is counted whenever a client speaks first, or again after hearing from Postgres."""

    def __init__(self, database_url: str, round_trip_seconds: float) -> None:
        self.round_trips = self.bytes_loaded = 0
        self._target = urlsplit(database_url)
        self._one_way = round_trip_seconds / 2
        self._port: Future[int] = Future()
        self._closing: Future[None] = Future()

    @property
    def url(self) -> str:
        credentials = self._target.netloc.rpartition("@")[0]
        return self._target._replace(netloc=f"{credentials}@127.0.0.1:{self._port.result()}").geturl()

    async def _serve(self) -> None:
        server = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self._port.set_result(server.sockets[0].getsockname()[1])
        await asyncio.wrap_future(self._closing)
        server.close()

    async def _connect(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_postgres, to_postgres = await asyncio.open_connection("127.0.0.1", self._target.port)
        answered = True

        def ask(data: bytes) -> None:
            nonlocal answered
            self.round_trips += answered and not any(poll in data for poll in _POLLS)
            answered = False
            to_postgres.write(data)

        def answer(data: bytes) -> None:
            nonlocal answered
            answered = True
            self.bytes_loaded += len(data)
            to_client.write(data)

        with suppress(asyncio.CancelledError):
            await asyncio.gather(
                self._relay(from_client, ask, to_postgres), self._relay(from_postgres, answer, to_client)
            )

    async def _relay(
        self, source: asyncio.StreamReader, deliver: Callable[[bytes], None], destination: asyncio.StreamWriter
    ) -> None:
        loop = asyncio.get_running_loop()
        try:
            with suppress(ConnectionError):
                while data := await source.read(1 << 20):
                    loop.call_later(self._one_way, deliver, data)
            await asyncio.sleep(self._one_way)
        finally:
            destination.close()


@contextmanager
def delay_proxy(database_url: str, round_trip_seconds: float) -> Iterator[DelayProxy]:
    proxy = DelayProxy(database_url, round_trip_seconds)
    thread = threading.Thread(target=asyncio.run, args=[proxy._serve()])
    thread.start()
    try:
        yield proxy
    finally:
        proxy._closing.set_result(None)
        thread.join()
