"""CPU time a call, with the contenders taking turns so that the machine's noise hits them alike."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import TypeVar

from benchmarks.bench import Bench
from benchmarks.load import CALLS, CONNECTIONS, Call, Load
from benchmarks.processes import Server, cpu_seconds

# Node's pool closes connections that idled while the others ran. Opening them again is not the cost of a call.
_LEAD_IN_CALLS = 100

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Work:
    server: Server
    load: Load
    call: Call
    protocol: str
    calls: int = 1_000  # a round
    connections: int = CONNECTIONS


@dataclass(frozen=True)
class Cost:
    server: float
    postgres: float

    @property
    def total(self) -> float:
        return self.server + self.postgres


def measure_costs(bench: Bench, works: Mapping[Key, Work]) -> dict[Key, Cost]:
    """The median over the rounds."""
    rounds: dict[Key, list[Cost]] = defaultdict(list)
    # All lists come before the adds, which would give them more todos to read than the seed has.
    for call, _ in product(CALLS.values(), bench.rounds):
        for key, work in works.items():
            if work.call is call:
                rounds[key].append(_one_round(bench, work, work.calls // (3 if bench.quick else 1)))
    return {
        key: Cost(median(cost.server for cost in costs), median(cost.postgres for cost in costs))
        for key, costs in rounds.items()
    }


def _one_round(bench: Bench, work: Work, calls: int) -> Cost:
    work.load.run(work.call, _LEAD_IN_CALLS, work.protocol, work.connections)
    server, postgres = cpu_seconds(work.server.process), cpu_seconds(bench.postmaster)
    work.load.run(work.call, calls, work.protocol, work.connections)
    return Cost((cpu_seconds(work.server.process) - server) / calls, (cpu_seconds(bench.postmaster) - postgres) / calls)
