"""Round trips to the database, counted on the wire, and what they cost when it is far away."""

from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import product
from statistics import median
from typing import Any

from benchmarks.bench import Bench
from benchmarks.client import Assistant
from benchmarks.load import CALLS, CONNECTIONS, Load
from benchmarks.peers import SAME_JOB, peer_database, serve_peer
from benchmarks.results import Findings, Goal, Table, times_less
from benchmarks.seed import USUAL_CROWD
from duebook.domain.limits import BATCH_ITEMS
from harness.delay_proxy import DelayProxy, delay_proxy
from harness.tour import tour

_DISTANCE = 0.020
_CALLS_A_ROUND = 4
_MOST_TRIPS = {"read": 1, "write": 2}


def measure(bench: Bench) -> Findings:
    with ExitStack() as stack:
        proxy = stack.enter_context(delay_proxy(bench.new_database(USUAL_CROWD), _DISTANCE))
        peer_proxy = stack.enter_context(delay_proxy(peer_database(bench, SAME_JOB), _DISTANCE))
        server, accounts = stack.enter_context(bench.serve(proxy.url)), bench.accounts(USUAL_CROWD)
        ours = Load(server.port, accounts)
        peer = Load(stack.enter_context(serve_peer(bench, SAME_JOB, peer_proxy.url)).port, accounts)
        for load, call in product((ours, peer), CALLS.values()):
            load.run(call, 4 * CONNECTIONS)
        for tool, kind in zip(CALLS, _MOST_TRIPS, strict=True):
            latencies: dict[Load, list[float]] = defaultdict(list)
            for _, load in product(bench.rounds, (ours, peer)):
                latencies[load] += load.run(CALLS[tool], _CALLS_A_ROUND, connections=1)
            name = f"Latency with the database 20 ms away: `{tool}`, against Node"
            # The peer takes four round trips, so a little under the ratio of the counts.
            yield times_less(name, median(latencies[ours]), median(latencies[peer]), 3 / _MOST_TRIPS[kind])
        yield from _every_tool(proxy, *(Assistant(server.port, account) for account in accounts[:2]))


def _every_tool(proxy: DelayProxy, owner: Assistant, guest: Assistant) -> Findings:
    reads = {tool["name"] for tool in owner.rpc("tools/list")["tools"] if tool["annotations"]["readOnlyHint"]}
    trips: dict[str, dict[int, int]] = defaultdict(dict)
    kinds: dict[str, str] = {}

    def counted(assistant: Assistant, size: int, step: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        before, kinds[step] = proxy.round_trips, "read" if tool in reads else "write"
        reply = assistant.call(tool, **arguments)
        trips[step][size] = proxy.round_trips - before
        return reply

    for size in (1, BATCH_ITEMS):
        tour(partial(counted, owner, size), partial(counted, guest, size), size, f"Tour {size}")
    for kind, most in _MOST_TRIPS.items():
        counts = {step: max(trips[step].values()) for step in trips if kinds[step] == kind}
        longer = [f"{count} for {step}" for step, count in counts.items() if count > most]
        usual = max(count for count in counts.values() if count <= most)
        name = f"Round trips a {kind}, on 1 or {BATCH_ITEMS} todos" + (f" ({'; '.join(longer)})" if longer else "")
        yield Goal(name, str(usual), f"at most {most}", not longer)
    rows = [(step, *map(str, by_size.values())) for step, by_size in trips.items()]
    yield Table("Round trips to the database", ("Call", "1 todo", f"{BATCH_ITEMS} todos"), rows)
