"""How soon the stdio server, the command line and the local stack answer."""

import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.bench import Bench, running_dev
from benchmarks.client import expect
from benchmarks.processes import DUEBOOK, Command
from benchmarks.results import Findings, time_under, within
from benchmarks.stdio import stdio_client

_EMPTY_SERVER = [sys.executable, "-c", "from mcp.server import MCPServer; MCPServer('empty').run()"]


def measure(bench: Bench) -> Findings:
    ours, empty, helps = [], [], []
    for _ in bench.rounds:
        ours.append(_spawn_to_tool_list(bench, [DUEBOOK, "stdio"], has_tools=True))
        empty.append(_spawn_to_tool_list(bench, _EMPTY_SERVER, has_tools=False))
        finished = bench.duebook("--help")
        expect(b"stdio" in finished.output, finished.output)
        helps.append(finished.seconds)
    yield within("stdio, spawn to `tools/list`, against an empty `mcp` server", median(ours), median(empty), 1.3)
    yield time_under("`duebook --help`", median(helps), 0.3)

    folder = bench.folder / "another"
    folder.mkdir(0o700)
    _first, *later = (_start_dev(folder) for _ in range(4))
    yield time_under("`duebook dev`, a later start, Postgres included", median(later), 3)


def _start_dev(data_folder: Path) -> float:
    started = time.perf_counter()
    with running_dev(data_folder):
        return time.perf_counter() - started


def _spawn_to_tool_list(bench: Bench, command: Command, has_tools: bool) -> float:
    started = time.perf_counter()
    with stdio_client(bench, command) as client:
        tools = client.rpc("tools/list")["tools"]
        seconds = time.perf_counter() - started
    expect(bool(tools) == has_tools, tools)
    return seconds
