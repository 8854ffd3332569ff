"""The two calls that all servers share, sent over several connections, with every reply checked."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec

from benchmarks.client import MODERN, Account, Connection, expect

CONNECTIONS = 16
PAGE = 20

Call = Callable[[Connection, Account], None]
# As assistants send them: plain, on a relative day, and timed in a named list.
_ADDS: tuple[dict[str, str], ...] = ({}, {"due": "tomorrow"}, {"due": "tomorrowT09:00", "list": "Work"})
_serial_numbers = itertools.count()


class _Task(msgspec.Struct):
    title: str


class _Tasks(msgspec.Struct):
    tasks: list[_Task]


class _Result(msgspec.Struct, rename="camel"):
    structured_content: _Tasks | None = None


class _Response(msgspec.Struct):
    result: _Result = msgspec.field(default_factory=_Result)


def titles_in_reply(connection: Connection, account: Account, tool: str, arguments: dict[str, Any]) -> list[str]:
    reply = connection.rpc(account, "tools/call", {"name": tool, "arguments": arguments})
    content = msgspec.json.decode(reply, type=_Response).result.structured_content
    expect(content, reply)
    return [task.title for task in content.tasks] if content else []


def list_todos(connection: Connection, account: Account) -> None:
    titles, own = titles_in_reply(connection, account, "list_todos", {"limit": PAGE}), f"u{account.number} "
    expect(len(set(titles)) == PAGE and all(title.startswith(own) for title in titles), titles)


def add_todo(connection: Connection, account: Account) -> None:
    serial = next(_serial_numbers)
    title = f"u{account.number} added {serial}: call the plumber"
    titles = titles_in_reply(connection, account, "add_todo", {"title": title, **_ADDS[serial % len(_ADDS)]})
    expect(titles == [title], titles)


CALLS: dict[str, Call] = {"list_todos": list_todos, "add_todo": add_todo}


class Load:
    """Calls on one server, for one account after the other."""

    def __init__(self, port: int, accounts: Sequence[Account]) -> None:
        self._port = port
        self._accounts: Iterator[Account] = itertools.cycle(accounts)

    def run(self, call: Call, count: int, protocol: str = MODERN, connections: int = CONNECTIONS) -> list[float]:
        """How many seconds each call took."""
        callers = iter(list(itertools.islice(self._accounts, count)))

        def work(_: int) -> list[float]:
            latencies = []
            with Connection(self._port, protocol) as connection:
                for account in callers:
                    call(connection, account)
                    latencies.append(connection.seconds)
            return latencies

        with ThreadPoolExecutor(connections) as threads:
            return list(itertools.chain.from_iterable(threads.map(work, range(connections))))

    def mixed(self, count: int, protocols: Sequence[str]) -> None:
        """Four lists to each add, split between the protocols."""
        for protocol in protocols:
            self.run(list_todos, count * 4 // 5 // len(protocols), protocol)
            self.run(add_todo, count // 5 // len(protocols), protocol)
