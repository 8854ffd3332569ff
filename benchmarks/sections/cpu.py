"""CPU a call, beside the Node servers."""

from contextlib import ExitStack
from dataclasses import replace
from itertools import product

from benchmarks.bench import Bench
from benchmarks.client import MODERN, PROTOCOLS
from benchmarks.cost import Work, measure_costs
from benchmarks.load import CALLS, Load
from benchmarks.peers import MINIMAL, SAME_JOB, peer_database, serve_peer
from benchmarks.results import Bar, Findings, Table, megabytes, ms, times_less
from benchmarks.seed import USUAL_CROWD
from benchmarks.young import serve_young

OURS, YOUNG = "Duebook", "Duebook, young database"
_GOALS = {"list_todos": 2.5, "add_todo": 2}
_SINGLY = f"{MODERN}, one call at a time"
_WARM_UP_TURNS, _WARM_UP_CALLS_A_TURN = 8, 1_000


def measure(bench: Bench) -> Findings:
    with ExitStack() as stack:
        servers = {
            OURS: stack.enter_context(bench.serve(bench.new_database(USUAL_CROWD))),
            YOUNG: stack.enter_context(serve_young(bench, USUAL_CROWD)),
        }
        for peer in (SAME_JOB, MINIMAL):
            servers[peer.name] = stack.enter_context(serve_peer(bench, peer, peer_database(bench, peer)))
        protocols = {name: (MODERN,) if name in (YOUNG, MINIMAL.name) else PROTOCOLS for name in servers}
        loads = {name: Load(server.port, bench.accounts(USUAL_CROWD)) for name, server in servers.items()}
        # In turns, as Node is slower again after some seconds of rest.
        for _, name in product(range(2 if bench.quick else _WARM_UP_TURNS), loads):
            loads[name].mixed(_WARM_UP_CALLS_A_TURN, protocols[name])
        works = {
            (tool, protocol, name): Work(servers[name], loads[name], CALLS[tool], protocol)
            for tool, protocol, name in product(CALLS, PROTOCOLS, servers)
            if protocol in protocols[name]
        }
        # With nobody to share a trip to the database with, as on a quiet server.
        for tool, name in product(CALLS, (OURS, YOUNG, SAME_JOB.name)):
            works[tool, _SINGLY, name] = replace(works[tool, MODERN, name], calls=500, connections=1)
        costs = measure_costs(bench, works)
        memory = {name: server.process.memory_info().rss for name, server in servers.items()}

    for (tool, protocol, name), ours in costs.items():
        if name in (OURS, YOUNG):
            theirs, goal = costs[tool, protocol, SAME_JOB.name], 1 if protocol == _SINGLY else _GOALS[tool]
            case = f"`{tool}`, {protocol}{', young database' if name == YOUNG else ''}"
            yield times_less(f"Server plus Postgres CPU: {case}, against Node", ours.total, theirs.total, goal)
    for (tool, protocol, name), cost in costs.items():
        if protocol == MODERN:
            yield Bar(tool, name, cost.server * 1000, cost.postgres * 1000)
    yield Table(
        "CPU a call",
        ("Tool", "Protocol", "Server", "Server CPU", "Postgres CPU", "Server memory at the end"),
        [
            (f"`{tool}`", protocol, name, ms(cost.server), ms(cost.postgres), megabytes(memory[name]))
            for (tool, protocol, name), cost in costs.items()
        ],
    )
