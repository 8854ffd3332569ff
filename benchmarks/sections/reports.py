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
_BATCH = 50  # as many as a write's reply shows


def measure(bench: Bench) -> Findings:
    big, usual = bench.resized(BIG_USER), replace(USUAL_CROWD, users=4)
    with bench.serve(bench.fill(bench.migrated_database(), usual, big)) as server:
        plain, busy, large = (Assistant(server.port, bench.account(number)) for number in (_PLAIN, _BUSY, big.first))
        _add_jobs(plain, usual.todos // _TODOS_TO_AN_ENTRY)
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


def _add_jobs(user: Assistant, count: int) -> list[str]:
    """They are overdue, so that they lead their list's page."""
    jobs = [{"title": f"Job {number}", "list": "Work", "due": "-1y"} for number in range(count)]
    batches = (jobs[first : first + _BATCH] for first in range(0, count, _BATCH))
    return [task["id"] for batch in batches for task in user.call("add_todos", todos=batch)["tasks"]]


def _use_everything(user: Assistant, todos: int) -> None:
    ids = _add_jobs(user, todos // _TODOS_TO_AN_ENTRY)
    for first in range(0, len(ids), _BATCH):
        user.call("update_todos", changes=[{"id": each, "spent": 30} for each in ids[first : first + _BATCH]])
    expect(user.call("get_report", **_YEAR)["spent"] == 30 * len(ids), "The report misses logged time.")
    user.call("plan_day", todos=ids[:10])
    user.call("update_todos", changes=[{"id": ids[0], "timer": "start"}])
    for number in range(limits.SAVED_FILTERS):
        user.call("save_filter", name=f"View {number}", where={"max_minutes": number + 1})
