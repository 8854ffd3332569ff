"""What fellow members and a stranger notice while one user changes very many private todos on the same worker."""

import random
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import cycle
from statistics import median, quantiles

from benchmarks.bench import Bench
from benchmarks.client import Assistant, expect
from benchmarks.processes import repeating
from benchmarks.results import Findings, Table, ms, within
from benchmarks.seed import USUAL_CROWD, Crowd

_FELLOWS = 12
_PAUSE = 0.25
# One `where` matches 5,000 todos at most, and one call's 50,000: so 20 lists of about 4,000, in two calls.
_CHANGER = Crowd(users=1, todos=80_000, open=80_000, lists=20, first=9_000)

Action = Callable[[], float]


def measure(bench: Bench) -> Findings:
    crowd, changer = replace(USUAL_CROWD, users=_FELLOWS + 1), bench.resized(_CHANGER)
    with bench.serve(bench.new_database(crowd, changer)) as server:
        busy = Assistant(server.port, bench.account(changer.first))
        stranger, *fellows = (Assistant(server.port, account) for account in bench.accounts(crowd))
        private = [each["name"] for each in busy.call("list_lists")["lists"]]
        for fellow in fellows:
            fellow.call("join_list", link=busy.call("share_list", list="Team")["link"])
        groups = {
            f"{_FELLOWS} fellow members ticking": [_ticking(fellow) for fellow in fellows],
            "a stranger reading": [_reading(stranger)],
        }

        def change_all() -> None:
            changes = [{"where": {"list": name, "status": "open"}, "add_tags": ["review"]} for name in private]
            halves = changes[: len(changes) // 2], changes[len(changes) // 2 :]
            total = sum(busy.call("update_todos", changes=half)["total"] for half in halves)
            expect(total == changer.todos, total)

        _latencies(groups, lambda: time.sleep(2))  # opens the connections, whose first statements are slow
        usual = _latencies(groups, lambda: time.sleep(2 if bench.quick else 6))
        meanwhile = _latencies(groups, change_all)

    rows = []
    for group in groups:
        for name, figure in (("median", median), ("95th percentile", _nearly_slowest)):
            case = f"While one user changes {changer.todos:,} todos, against usual: {group}, {name}"
            yield within(case, figure(meanwhile[group]), figure(usual[group]), 3)
        for when, times in (("usually", usual[group]), ("meanwhile", meanwhile[group])):
            rows.append((group, when, str(len(times)), *(ms(each(times)) for each in (median, _nearly_slowest, max))))
    header = ("Who", "When", "Calls, none failed", "Median", "95th percentile", "Slowest")
    yield Table(f"Others' calls while one user changes {changer.todos:,} private todos", header, rows)


def _nearly_slowest(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]


def _ticking(user: Assistant) -> Action:
    todo = user.call("add_todo", title="Stretch")["tasks"][0]["id"]
    statuses = cycle(("completed", "open"))

    def tick() -> float:
        reply = user.call("update_todos", changes=[{"id": todo, "status": next(statuses)}])
        expect(reply["total"] == 1, reply)
        return user.seconds

    return tick


def _reading(user: Assistant) -> Action:
    def read() -> float:
        expect(user.call("list_todos", limit=20)["tasks"], "The page is empty.")
        return user.seconds

    return read


def _latencies(groups: Mapping[str, list[Action]], work: Callable[[], object]) -> dict[str, list[float]]:
    """A call that fails stops the run."""
    times: dict[str, list[float]] = {group: [] for group in groups}

    def timed(group: str, action: Action) -> Callable[[], None]:
        def act() -> None:
            times[group].append(action())
            time.sleep(random.uniform(0, 2 * _PAUSE / (1 if len(groups[group]) > 1 else 4)))

        return act

    with ExitStack() as stack:
        for group, actions in groups.items():
            for action in actions:
                stack.enter_context(repeating(timed(group, action), 0))
        work()
        return {group: list(seconds) for group, seconds in times.items()}
