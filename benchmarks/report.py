"""Findings as Markdown, for the terminal and for docs/."""

import platform
import subprocess
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.bench import Bench
from benchmarks.chart import chart
from benchmarks.results import Bar, Finding, Goal, Table
from harness.node_packages import node

_FIGURES = Path(__file__).parents[1] / "docs/changing/reference/figures.md"
_CHART = _FIGURES.parents[1] / "performance.svg"
_HEADER = ("Measure", "Duebook", "Against", "Ratio", "Goal", "Result")


def main_table(findings: Sequence[Finding]) -> str:
    rows = [
        (goal.measure, goal.measured, goal.against, goal.ratio, goal.goal, "met" if goal.met else "MISSED")
        for goal in findings
        if isinstance(goal, Goal)
    ]
    return _markdown(_HEADER, rows) if rows else ""


def detail_tables(findings: Sequence[Finding]) -> str:
    tables = (finding for finding in findings if isinstance(finding, Table))
    return "\n\n".join(f"## {table.title}\n\n{_markdown(table.header, table.rows)}" for table in tables)


def _markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def conditions(bench: Bench, command: str) -> str:
    postgres = subprocess.check_output([bench.postgres.programs / "postgres", "--version"], text=True).split()[2]
    node_version = subprocess.check_output([node(), "--version"], text=True).strip().removeprefix("v")
    return (
        f"Measured on {date.today()} by `{command}`: {platform.system()} {platform.machine()}, "
        f"{len(psutil.Process().cpu_affinity())} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB; "
        f"Python {platform.python_version()}, `mcp` {version('mcp')}, Postgres {postgres}, Node {node_version}."
    )


def write_docs(findings: Sequence[Finding], conditions: str) -> None:
    _CHART.write_text(chart([finding for finding in findings if isinstance(finding, Bar)]), encoding="utf-8")
    opening, closing = "<!-- figures -->", "<!-- /figures -->"
    page = _FIGURES.read_text(encoding="utf-8")
    blocks = (conditions, "## Against the goals", main_table(findings), detail_tables(findings))
    parts = (page[: page.index(opening)] + opening, *blocks, page[page.index(closing) :])
    _FIGURES.write_text("\n\n".join(parts), encoding="utf-8")
