"""How long the todo commands take against a running server, beside `duebook --help`."""

import json
from collections import defaultdict
from statistics import median

from benchmarks.bench import Bench
from benchmarks.client import expect
from benchmarks.results import Findings, within

_TODOS, _BATCH = 500, 100


def measure(bench: Bench) -> Findings:
    token = bench.duebook("token", "commands@example.com", "--personal").output.decode().strip()
    variables = {"DUEBOOK_URL": bench.url, "DUEBOOK_TOKEN": token, "DUEBOOK_LIST": "Plan"}
    for first in range(0, _TODOS, _BATCH):
        todos = [{"title": f"Step {number}", "list": "Plan"} for number in range(first, first + _BATCH)]
        bench.duebook("call", "add_todos", json.dumps({"todos": todos}), **variables)

    seconds: defaultdict[str, list[float]] = defaultdict(list)

    def timed(command: str, *arguments: str) -> bytes:
        finished = bench.duebook(command, *arguments, **variables)
        seconds[command].append(finished.seconds)
        return finished.output

    for _ in range(4 * len(bench.rounds)):
        timed("--help")
        expect(b"Step" in (listed := timed("list", "--ready", "--sort", "plan")), listed)
        (claimed,) = json.loads(timed("claim", "--agent", "benchmark", "--json"))["tasks"]
        expect(b"completed" in (done := timed("done", claimed["id"])), done)
    for command in ("list", "claim", "done"):
        measured = f"`duebook {command}` on a server with {_TODOS} todos, against `duebook --help`"
        yield within(measured, median(seconds[command]), median(seconds["--help"]), 1.5)
