"""The user's say on which column of a table is which field."""

from collections.abc import Iterable
from itertools import zip_longest

from duebook.domain.errors import Refused
from duebook.domain.file_formats import COLUMN_TITLES
from duebook.domain.import_types import Column
from duebook.domain.text import quoted
from duebook.formats.pipeline.csv_table import DELIMITERS, Columns, header_key, top_rows
from duebook.formats.pipeline.import_context import excerpt

_MOST_OFFERED = 50


def parse_mapping(pairs: Iterable[str], fields: Iterable[str]) -> Columns:
    """From texts such as `Başlık=title`."""
    mapping, allowed = {}, {*fields, *COLUMN_TITLES}
    for pair in pairs:
        header, _, field = pair.rpartition("=")
        if not header_key(header) or (field := field.strip().lower()) not in allowed:
            raise Refused(f"{quoted(pair)} is not HEADER=FIELD, with a field from: {', '.join(COLUMN_TITLES)}.")
        mapping[header_key(header)] = field
    return mapping


def with_mapping(known: Columns, mapping: Columns) -> Columns:
    """The user's names come first, so they win."""
    return {key: field for key, field in (mapping | known | mapping).items() if field != "other"}


def described(headers: list[str], fields: list[str | None], examples: list[str]) -> dict[str, Column]:
    return {
        header_key(header): Column(header.strip(), field, excerpt(example or ""))
        for header, field, example in zip_longest(headers[:_MOST_OFFERED], fields, examples)
        if header and header_key(header)
    }


def guess_columns(text: str, known: Columns, *, is_table: bool) -> dict[str, Column]:
    """Of a text in which no header is known: its first row that is as full as any, if the rows below are as wide."""
    candidates = []
    for delimiter in DELIMITERS:
        if rows := [cells for _, cells in top_rows(text, delimiter)]:
            header = max(rows, key=lambda cells: sum(map(bool, cells)))
            below = rows[rows.index(header) + 1 :]
            alike = sum(len(cells) == len(header) for cells in below) * (len(header) > 1)
            if below and (is_table or alike >= 0.9 * len(below)):
                candidates.append((alike, len(header), header, below[0]))
    *_, header, examples = max(candidates, default=(0, 0, [], []))
    return described(header, [known.get(header_key(cell)) for cell in header], examples)
