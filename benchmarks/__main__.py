"""`uv run python -m benchmarks [SECTION...]`"""

import sys
import time
import traceback
from enum import StrEnum
from importlib import import_module
from typing import Annotated

import typer

from benchmarks import report
from benchmarks.bench import open_bench
from benchmarks.results import Finding


class Section(StrEnum):
    CPU = "cpu"
    ROUND_TRIPS = "round_trips"
    MEMORY = "memory"
    BIG_USER = "big_user"
    REPORTS = "reports"
    NEIGHBOURS = "neighbours"
    MANY_USERS = "many_users"
    STARTUP = "startup"
    TOKENS = "tokens"
    WIDE = "wide"  # It backs up `duebook dev`'s database, so it comes before those that fill it.
    COMMANDS = "commands"
    TRANSFER = "transfer"
    CALDAV = "caldav"
    REMINDERS = "reminders"
    EVENTS = "events"
    WIDGET = "widget"


def main(
    sections: Annotated[list[Section] | None, typer.Argument(help="All of them by default.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Short runs, with rough figures.")] = False,
    write: Annotated[bool, typer.Option("--write", help="Replace the figures in docs/, from a whole run.")] = False,
) -> None:
    """Measure Duebook, on a Postgres of its own."""
    if write and (sections or quick):
        raise typer.BadParameter("The docs hold a whole run, so --write takes no section and no --quick.")
    failed: list[Section] = []
    findings: list[Finding] = []
    with open_bench(quick) as bench:
        conditions = report.conditions(bench, " ".join(["uv run python -m benchmarks", *sys.argv[1:]]))
        for section in (each for each in Section if not sections or each in sections):
            print(f"{section}...", end=" ", file=sys.stderr, flush=True)
            started = time.monotonic()
            module = "benchmarks.widget" if section is Section.WIDGET else f"benchmarks.sections.{section}"
            try:
                findings.extend(import_module(module).measure(bench))
            except Exception:  # One failure should not cost the other sections' minutes.
                traceback.print_exc()
                failed.append(section)
            print(f"{time.monotonic() - started:.0f} s", file=sys.stderr)
    print("", report.detail_tables(findings), report.main_table(findings), conditions, sep="\n\n")
    if write and Section.CPU not in failed:
        report.write_docs(findings, conditions)
    if failed:
        sys.exit(f"Failed, so some of their figures are missing: {', '.join(failed)}")


app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(main)
app(prog_name="python -m benchmarks")
