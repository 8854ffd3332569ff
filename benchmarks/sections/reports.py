"""Whether a report costs what it counts, and whether logged time and personal settings make a page dearer."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from statistics import median
from typing import Any

from benchmarks.bench import Bench
from benchmarks.client import Assistant, expect
from benchmarks.results import Findings, Table, ms, within
from benchmarks.seed import BIG_USER, USUAL_CROWD
from duebook.domain import limits

_YEAR = {"from": "-1y"}
_PLAIN, _BUSY = USUAL_CROWD.numbers[0], USUAL_CROWD.numbers[3]  # these two have one zone
_TODOS_TO_AN_ENTRY = 50


def measure(bench: Bench) -> Findings:
    big, usual = bench.resized(BIG_USER), replace(USUAL_CROWD, users=4)
    with bench.serve(bench.fill(bench.migrated_database(), usual, big)) as server:
        plain, busy, large = (Assistant(server.port, bench.account(number)) for number in (_PLAIN, _BUSY, big.first))
        _use_everything(busy, usual.todos)
        _use_everything(large, big.todos)
        rows = []
        for by in ("list", "member", "tag", "day"):
            times = _medians(bench, {"usual": busy, "large": large}, "get_report", _YEAR | {"by": by})
            measure = f"A year's report by {by} with {big.todos:,} todos, against {usual.todos}"
            yield within(measure, times["large"], times["usual"], 25)
            rows.append((by, *map(ms, times.values())))
        counted = [f"{user.call('get_report', **_YEAR)['completed']:,} completed" for user in (busy, large)]
        yield Table("A year's report", ("By", *counted), rows)

        times = _medians(bench, {"plain": plain, "busy": busy}, "list_todos", {"list": "Work"})
        measure = "A list's page with logged time, a timer, a day order and saved filters, against none"
        yield within(measure, times["busy"], times["plain"], 1.1)


def _medians(bench: Bench, users: dict[str, Assistant], tool: str, arguments: dict[str, Any]) -> dict[str, float]:
    """The users take turns call by call, as a difference of a tenth is looked for."""
    times = defaultdict(list)
    for _, _, (case, user) in product(bench.rounds, range(20), users.items()):
        reply = user.call(tool, **arguments)
        expect(reply.get("tasks") or reply.get("rows"), reply)
        times[case].append(user.seconds)
    return {case: median(seconds) for case, seconds in times.items()}


def _use_everything(user: Assistant, todos: int) -> None:
    timed: list[str] = []
    cursor = None
    while len(timed) < todos // _TODOS_TO_AN_ENTRY:
        size = min(limits.PAGE_ITEMS, todos // _TODOS_TO_AN_ENTRY - len(timed))
        page = user.call("list_todos", status="completed", limit=size, cursor=cursor)
        ids, cursor = [task["id"] for task in page["tasks"]], page["next_cursor"]
        user.call("update_todos", changes=[{"id": each, "spent": 30} for each in ids])
        timed += ids
    expect(user.call("get_report", **_YEAR)["spent"] == 30 * len(timed), "The report misses logged time.")

    overdue = [task["id"] for task in user.call("list_todos", overdue=True, limit=10)["tasks"]]
    user.call("plan_day", todos=overdue)
    user.call("update_todos", changes=[{"id": overdue[0], "timer": "start"}])
    for number in range(limits.SAVED_FILTERS):
        user.call("save_filter", name=f"View {number}", where={"max_minutes": number + 1})
