"""A database that has just grown from empty, as a new deployment's has: no statistics, and plans for empty tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from random import Random

from benchmarks.bench import Bench
from benchmarks.client import Account, Connection, expect
from benchmarks.load import Load, add_todo, titles_in_reply
from benchmarks.processes import Server
from benchmarks.seed import Crowd

_LISTS = ("Inbox", "Work", "Home", "Errands")
_ERRANDS = ("pick up the groceries", "call the dentist", "send the report", "water the plants", "book the flights")
_CALLS_A_LIST = 3


@contextmanager
def serve_young(bench: Bench, crowd: Crowd) -> Iterator[Server]:
    """A server through whose tools each user of the crowd has added their open todos."""
    database_url = bench.fill(bench.migrated_database(), replace(crowd, todos=0, open=0), vacuum=False)
    with bench.serve(database_url) as server:
        load, turns = Load(server.port, bench.accounts(crowd)), _LISTS * _CALLS_A_LIST
        load.run(_list_nothing, crowd.users)
        load.run(add_todo, crowd.users)
        size = crowd.open // len(turns)
        for turn, list_name in enumerate(turns):
            load.run(partial(_add_todos, list_name, range(turn * size, (turn + 1) * size)), crowd.users)
        yield server


def _list_nothing(connection: Connection, account: Account) -> None:
    titles = titles_in_reply(connection, account, "list_todos", {})
    expect(not titles, titles)


def _add_todos(list_name: str, numbers: range, connection: Connection, account: Account) -> None:
    """With the mix of fields that seed.sql has."""
    dice, todos = Random(f"{account.number} {numbers}"), []
    for number in numbers:
        day = date.today() + timedelta(days=dice.randrange(-10, 110))
        todo = {
            "title": f"u{account.number} task {number}: {dice.choice(_ERRANDS)}",
            "list": list_name,
            "due": dice.choices((None, str(day), f"{day}T12:00"), (5, 8, 2))[0],
            "priority": dice.choice(("high", "medium", "low", None, None, None)),
            "tags": ["phone", "quick"] if dice.random() < 0.25 else None,
            "notes": "Ask about the opening hours first." if dice.random() < 0.1 else None,
        }
        todos.append({field: value for field, value in todo.items() if value})
    added = titles_in_reply(connection, account, "add_todos", {"todos": todos})
    expect(added, added)
