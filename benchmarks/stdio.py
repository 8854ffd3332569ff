"""An MCP client for a server that it starts and speaks to over stdio."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import msgspec

from benchmarks.bench import Bench
from benchmarks.client import LEGACY, Client
from benchmarks.processes import Command, environment

_HELLO = {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": {"name": "duebook-benchmark", "version": "1"}}


class StdioClient(Client):
    def __init__(self, requests: IO[bytes], responses: IO[bytes]) -> None:
        self._requests, self._responses = requests, responses
        self.rpc("initialize", **_HELLO)
        self._write(method="notifications/initialized")

    def send(self, method: str, params: dict[str, Any]) -> bytes:
        started = time.perf_counter()
        self._write(id=1, method=method, params=params)
        response = self._responses.readline()
        self.seconds = time.perf_counter() - started
        return response

    def _write(self, **message: Any) -> None:
        self._requests.write(msgspec.json.encode({"jsonrpc": "2.0", **message}) + b"\n")
        self._requests.flush()


@contextmanager
def stdio_client(bench: Bench, command: Command) -> Iterator[StdioClient]:
    variables = environment(bench.local_variables)
    with subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        yield StdioClient(server.stdin, server.stdout)
