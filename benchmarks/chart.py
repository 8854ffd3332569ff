"""The chart of CPU a call, as SVG."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from benchmarks.results import Bar

_WIDTH, _LEFT, _LONGEST_BAR, _ROW = 720, 200, 400, 24
_SERVER, _POSTGRES = "#2563eb", "#f59e0b"


def chart(bars: Sequence[Bar]) -> str:
    scale = _LONGEST_BAR / max(bar.server + bar.postgres for bar in bars)
    shapes = [
        _text(20, 30, "CPU milliseconds a call (less is better)", 'font-size="16" font-weight="600"'),
        _box(530, 19, 12, 12, _SERVER) + _text(548, 30, "Server"),
        _box(610, 19, 12, 12, _POSTGRES) + _text(628, 30, "Postgres"),
    ]
    y = 40
    for group, members in groupby(bars, attrgetter("group")):
        y += _ROW
        shapes.append(_text(20, y, group, 'font-weight="600"'))
        for bar in members:
            y += _ROW
            server, postgres = bar.server * scale, bar.postgres * scale
            shapes.append(
                _text(20, y - 2, bar.label)
                + _box(_LEFT, y - 15, server, 18, _SERVER)
                + _box(_LEFT + server, y - 15, postgres, 18, _POSTGRES)
                + _text(_LEFT + server + postgres + 8, y - 2, f"{bar.server:.2f} + {bar.postgres:.2f}")
            )
        y += 8
    height = y + 16
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}"'
        ' font-family="system-ui, sans-serif" font-size="13" fill="#1f2937">\n'
        f'<rect width="{_WIDTH}" height="{height}" rx="8" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'
