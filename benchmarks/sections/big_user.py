"""Whether reads cost what they return: very many todos or lists, against a usual account on the same server."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from statistics import median
from typing import Any

from benchmarks.bench import Bench
from benchmarks.client import Assistant, expect
from benchmarks.results import Findings, Table, ms, time_under, within
from benchmarks.seed import BIG_USER, USUAL_CROWD, Crowd
from duebook.domain.limits import BATCH_ITEMS, LISTS_PER_USER, TODOS_UNDER_FILTER

_TIMES = 200
# A tool, its arguments, and how many times a usual account's time it may take.
_READS: dict[str, tuple[str, dict[str, Any], float]] = {
    "a page": ("list_todos", {}, 3),
    "the agenda": ("get_agenda", {}, 5),
    "`ready`": ("list_todos", {"ready": True}, 5),
    "a search of everything": ("list_todos", {"query": "dentist", "status": "all"}, 25),
}
_FEW_LISTS = Crowd(users=1, todos=0, open=0, lists=10, first=9_100)
_MANY_LISTS = replace(_FEW_LISTS, lists=LISTS_PER_USER, first=9_101)
_SKIPPER = Crowd(users=1, todos=0, open=0, first=9_102)
_SKIPPED = 1_000


def measure(bench: Bench) -> Findings:
    times = bench.scaled(_TIMES)
    alike = Crowd(users=1, todos=USUAL_CROWD.todos * times, open=USUAL_CROWD.open * times, first=9_001)
    imported, years = replace(alike, first=9_002), bench.resized(BIG_USER)
    database = bench.migrated_database()
    bench.fill(database, USUAL_CROWD, alike, years, _FEW_LISTS, _MANY_LISTS, _SKIPPER)
    with bench.serve(bench.fill(database, imported, vacuum=False)) as server:

        def user(crowd: Crowd) -> Assistant:
            return Assistant(server.port, bench.account(crowd.first))

        cases = {
            "usual": user(USUAL_CROWD),
            f"{alike.todos:,} todos, {years.open:,} open": user(years),
            f"{alike.todos:,} todos, {alike.open:,} open": user(alike),
            "the same, just imported": user(imported),
        }
        yield from _reads(bench, cases)
        yield from _many_lists(bench, user(_FEW_LISTS), user(_MANY_LISTS))
        yield from _large_change(user(years), years.open)
        yield from _skipping(user(_SKIPPER))


def _in_turns(bench: Bench, users: Mapping[str, Assistant], tool: str, arguments: dict[str, Any]) -> dict[str, float]:
    times = defaultdict(list)
    for _, (case, user), _ in product(bench.rounds, users.items(), range(5)):
        reply = user.call(tool, **arguments)
        expect(reply.get("tasks") or reply.get("changes"), reply)
        times[case].append(user.seconds)
    return {case: median(seconds) for case, seconds in times.items()}


def _reads(bench: Bench, cases: dict[str, Assistant]) -> Findings:
    rows = []
    for name, (tool, arguments, factor) in _READS.items():
        times = _in_turns(bench, cases, tool, arguments)
        usual, _, vacuumed, imported = times.values()
        measure = f"{bench.scaled(_TIMES)} times the todos, against {USUAL_CROWD.todos}: {name}"
        yield within(measure, vacuumed, usual, factor)
        yield within(f"{measure}, just after an import", imported, usual, factor)
        rows.append((name, *map(ms, times.values())))
    usual_size = f"{USUAL_CROWD.todos} todos, {USUAL_CROWD.open} open"
    yield Table("Reads by the size of the account", ("Read", usual_size, *list(cases)[1:]), rows)


def _many_lists(bench: Bench, few: Assistant, many: Assistant) -> Findings:
    """Each list has history, and both accounts have as many changes."""
    for (user, crowd), number in product(((few, _FEW_LISTS), (many, _MANY_LISTS)), range(LISTS_PER_USER)):
        index = number % crowd.lists
        user.call("add_todo", title=f"Errand {number}", list=f"Project {index}" if index >= 4 else "Inbox")
    times = _in_turns(bench, {"few": few, "many": many}, "list_changes", {})
    yield within(f"`list_changes` with {_MANY_LISTS.lists:,} lists, against ten", times["many"], times["few"], 5)


def _large_change(user: Assistant, count: int) -> Findings:
    changes, undos = [], []
    for _ in range(3):
        changed = user.call("update_todos", changes=[{"where": {"status": "open"}, "add_tags": ["review"]}])
        changes.append(user.seconds)
        undone = user.call("undo", change=changed["change"])
        undos.append(user.seconds)
        expect(changed["total"] == undone["total"] == count <= TODOS_UNDER_FILTER, (changed["total"], undone["total"]))
    yield time_under(f"A change to {count:,} todos", median(changes), 1)
    yield time_under("Its undo", median(undos), 1)


def _skipping(user: Assistant) -> Findings:
    habit = {"due": "2000-01-01", "repeat": "FREQ=DAILY;COUNT=10000"}
    for first in range(0, _SKIPPED, BATCH_ITEMS):
        user.call("add_todos", todos=[{"title": f"Habit {first + number}", **habit} for number in range(BATCH_ITEMS)])
    reply = user.call("update_todos", changes=[{"where": {"status": "open"}, "status": "skipped"}])
    expect(reply["total"] == _SKIPPED, reply)
    yield time_under(f"Skipping {_SKIPPED:,} todos of `{habit['repeat']}`, due in 2000", user.seconds, 1)
