"""Findings as Markdown, for the terminal and for the two pages in docs/."""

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

_PAGE = Path(__file__).parents[1] / "docs/changing/performance.md"
_TABLES = _PAGE.parent / "reference/figures.md"
_CHART = _PAGE.with_suffix(".svg")
_HEADER = ("Measure", "Duebook", "Against", "Ratio", "Goal", "Result")


def main_table(findings: Sequence[Finding], *, with_goals: bool) -> str:
    columns = slice(None if with_goals else -2)
    rows = [
        (goal.measure, goal.measured, goal.against, goal.ratio, goal.goal, "met" if goal.met else "MISSED")[columns]
        for goal in findings
        if isinstance(goal, Goal)
    ]
    return _markdown(_HEADER[columns], rows) if rows else ""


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
    picture = f"![CPU a call, for Duebook and two Node servers]({_CHART.name})"
    _fill(_PAGE, conditions, picture, main_table(findings, with_goals=False))
    _fill(_TABLES, conditions, detail_tables(findings))


def _fill(file: Path, *blocks: str) -> None:
    opening, closing = "<!-- figures -->", "<!-- /figures -->"
    page = file.read_text(encoding="utf-8")
    parts = (page[: page.index(opening)] + opening, *blocks, page[page.index(closing) :])
    file.write_text("\n\n".join(parts), encoding="utf-8")
