"""What a section of the benchmark finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    """A row of the main table. Only the terminal shows `goal` and `met`."""

    measure: str
    measured: str
    goal: str
    met: bool
    against: str = ""
    ratio: str = ""


@dataclass(frozen=True)
class Table:
    """Figures for the page of long tables."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Bar:
    """A bar of the chart, in CPU milliseconds a call."""

    group: str
    label: str
    server: float
    postgres: float


Finding = Goal | Table | Bar
Findings = Iterator[Finding]


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{1 if size < 1e7 else 0}f} MB"


def time_under(measure: str, seconds: float, limit: float) -> Goal:
    return Goal(measure, ms(seconds), f"under {limit * 1000:,.0f} ms", seconds < limit)


def memory_under(measure: str, size: float, limit: float) -> Goal:
    return Goal(measure, megabytes(size), f"under {megabytes(limit)}", size < limit)


def times_less(measure: str, ours: float, peers: float, factor: float) -> Goal:
    ratio = f"{peers / ours:.2f}x less" if ours <= peers else f"{ours / peers:.2f}x more"
    return Goal(measure, ms(ours), f"{factor:g}x less", peers >= ours * factor, ms(peers), ratio)


def within(measure: str, ours: float, reference: float, factor: float) -> Goal:
    met = ours <= reference * factor
    return Goal(measure, ms(ours), f"within {factor:g}x", met, ms(reference), f"{ours / reference:.2f}x")
