"""An MCP client that costs far less than the servers it measures, as it shares their cores."""

import socket
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import msgspec
from httptools import HttpResponseParser

from harness.checks import expect as expect

LEGACY, MODERN = "2025-11-25", "2026-07-28"
PROTOCOLS: tuple[str, ...] = (LEGACY, MODERN)

_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "duebook-benchmark", "version": "1"},
}


@dataclass(frozen=True)
class Account:
    number: int
    token: str


class Connection:
    """One keep-alive HTTP connection to a port on loopback."""

    def __init__(self, port: int, protocol: str = MODERN) -> None:
        self.seconds = 0.0  # how long the last request took
        self._port, self._protocol = port, protocol
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._parser = HttpResponseParser(self)
        self._chunks: list[bytes] = []
        self._complete = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def on_body(self, chunk: bytes) -> None:
        self._chunks.append(chunk)

    def on_message_complete(self) -> None:
        self._complete = True

    def rpc(self, account: Account, method: str, params: dict[str, Any]) -> bytes:
        """The JSON-RPC response."""
        routing = ""
        if self._protocol == MODERN:
            name = params.get("name") or params.get("uri")
            routing = f"Mcp-Method: {method}\r\n" + (f"Mcp-Name: {name}\r\n" if name else "")
            params = params | {"_meta": _ENVELOPE}
        body = msgspec.json.encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        head = (
            f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{self._port}\r\nAuthorization: Bearer {account.token}\r\n"
            "Accept: application/json, text/event-stream\r\nContent-Type: application/json\r\n"
            f"MCP-Protocol-Version: {self._protocol}\r\n{routing}Content-Length: {len(body)}\r\n\r\n"
        )
        reply = self._exchange(head.encode() + body)
        # The TypeScript SDK v2 answers the 2025 protocol with a stream of one event.
        return reply if reply.startswith(b"{") else reply.partition(b"data: ")[2]

    def _exchange(self, request: bytes) -> bytes:
        self._chunks, self._complete = [], False
        started = time.perf_counter()
        self._socket.sendall(request)
        while not self._complete:
            data = self._socket.recv(65536)
            expect(data, "The server closed the connection.")
            self._parser.feed_data(data)
        self.seconds = time.perf_counter() - started
        reply = b"".join(self._chunks)
        expect(self._parser.get_status_code() == 200, reply)
        return reply


class Client(ABC):
    """One user's calls, one at a time."""

    seconds = 0.0  # how long the last request took

    @abstractmethod
    def send(self, method: str, params: dict[str, Any]) -> bytes:
        """The JSON-RPC response."""

    def rpc(self, method: str, /, **params: Any) -> dict[str, Any]:
        message = msgspec.json.decode(self.send(method, params))
        expect("result" in message, message)
        return dict(message["result"])

    def attempt(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        """The whole result, a refusal too."""
        return self.rpc("tools/call", name=tool, arguments=arguments)

    def call(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        result = self.attempt(tool, **arguments)
        expect(not result.get("isError"), (tool, result))
        return dict(result["structuredContent"])


class Assistant(Client):
    def __init__(self, port: int, account: Account) -> None:
        self._port, self._account = port, account

    def send(self, method: str, params: dict[str, Any]) -> bytes:
        with Connection(self._port) as connection:
            response = connection.rpc(self._account, method, params)
        self.seconds = connection.seconds
        return response
