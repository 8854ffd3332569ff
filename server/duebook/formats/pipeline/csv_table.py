"""Delimited text, read by the names in its header."""

import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from duebook.domain import limits
from duebook.domain.errors import Refused
from duebook.domain.text import fold
from duebook.formats.pipeline.import_context import Entry, ImportContext, lines_of

# A long cell is for the importer to deal with, not for the csv module to refuse.
csv.field_size_limit(limits.IMPORT_BYTES)

DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_IGNORED = "ignored"
_HEAD_CHARACTERS = 32_768
_HEAD_ROWS = 30
_MOST_COLUMNS = 500
_DATES = (
    *("due", "deadline", "start", "scheduled", "skip_dates", "reminder_day"),
    *("completed_on", "completed", "cancelled_on", "added", "modified"),
)
_RESPELLED = re.compile(r"-?\d{1,20}(?:[.,]\d{1,20})?(?:E[+-]\d\d)?")
_TOTALS = {"Total", "TOTAL", "Total:", "Grand Total", "Summe", "Gesamt"}
_NUMBER = re.compile(r"-?[\d.,]+ ?%?")
_RULE = re.compile(r":?[-–—]+:?")  # a row of these is a line, as under the header of a Markdown table
_SEPARATORS = re.compile(r"[\s_-]+")
# Spreadsheets run a cell that starts like this. A leading apostrophe makes it text, so one of those needs a second.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r\n])")

Columns = dict[str, str]  # the field that each header name stands for


class Header(NamedTuple):
    delimiter: str
    line: int  # the last line that it takes up
    cells: list[str]
    fields: list[str | None]  # by column

    @property
    def known(self) -> set[str]:
        return {field for field in self.fields if field}


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by field, trimmed except for `notes`; empty cells are left out
    others: list[tuple[str, str]]  # the header and the text of each cell in an unknown column

    def __call__(self, field: str) -> str:
        return self.cells.get(field, "")

    def code(self, field: str) -> str:
        """A cell that holds a whole number, in plain digits, however a spreadsheet has spelled it."""
        cell = self(field)
        if (cell.isascii() and cell.isdecimal()) or not _RESPELLED.fullmatch(cell):
            return cell
        number = Decimal(cell.replace(",", "."))
        return str(int(number)) if number == int(number) else cell

    def note_unknown_columns(self, entry: Entry, context: ImportContext) -> None:
        for label, text in self.others:
            context.add_note(entry, label, text)


def columns(**names_by_field: str) -> Columns:
    """Each field's header names, separated by `|`."""
    return {header_key(name): field for field, names in names_by_field.items() for name in names.split("|")}


def ignored(*names: str) -> dict[str, str]:
    """For `columns`: those about the other app's own display or bookkeeping."""
    return {_IGNORED: "|".join(names)}


def header_key(cell: str) -> str:
    return _SEPARATORS.sub("", fold(cell)).strip("\ufeff:?*")


def top_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The first rows that are not empty, each with its last line."""
    reader = csv.reader(lines_of(text[:_HEAD_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
    return islice(((reader.line_num, cells) for cells in reader if any(cells)), _HEAD_ROWS)


def find_header(text: str, known: Columns) -> Header | None:
    """The row near the top that has a title column and the most known names, under whichever delimiter."""
    best = None
    for delimiter in DELIMITERS:
        widest_above = 0
        for line, cells in top_rows(text, delimiter):
            header = Header(delimiter, line, cells, _fields(cells, known))
            width = sum(map(bool, cells))
            # One known word below rows as wide as its own is data, not a header under title rows.
            plausible = "title" in header.known and (len(header.known) > 1 or width > widest_above)
            if plausible and (
                best is None or (len(header.known), width) > (len(best.known), sum(map(bool, best.cells)))
            ):
                best = header
            widest_above = max(widest_above, width)
    return best._replace(delimiter=_NO_DELIMITER) if best and len(best.cells) == 1 else best


def _fields(cells: list[str], known: Columns) -> list[str | None]:
    """Where two columns could be one field, the name that is listed first for it wins."""
    keys = [header_key(cell) for cell in cells[:_MOST_COLUMNS]]
    column_of: dict[str, int] = {}
    for key, field in known.items():
        if key in keys:
            column_of.setdefault(field, keys.index(key))
    field_at = {column: field for field, column in column_of.items()}
    return [
        field_at.get(column) or (_IGNORED if known.get(key) == _IGNORED else None) for column, key in enumerate(keys)
    ]


class Table:
    def __init__(self, text: str, known: Columns, title_column: str, context: ImportContext) -> None:
        header = find_header(text, known)
        if header is None:
            raise Refused(f"The file has no header row with a {title_column} column.")
        self._text, self.header, self._context = text, header, context
        context.date_texts = lambda: self.texts(*_DATES)

    def __iter__(self) -> Iterator[Row]:
        header = self.header
        fields, width = header.fields, len(header.fields)
        lines = islice(lines_of(self._text), header.line, None)
        reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        line = header.line + 1
        try:
            for cells in reader:
                if any(cells) and cells != header.cells:
                    row = Row(line, {}, [])
                    for column, cell in enumerate(cells):
                        if not (trimmed := cell.strip()):
                            continue
                        if column < width and (field := fields[column]):
                            if field != _IGNORED:
                                row.cells[field] = cell if field in ("notes", "comments") else trimmed
                        elif column < _MOST_COLUMNS:
                            label = header.cells[column].strip() if column < width else ""
                            row.others.append((label or f"Column {column + 1}", trimmed))
                        else:
                            raise Refused(f"Line {line} has more than {_MOST_COLUMNS} columns.")
                    if row.cells or row.others:
                        yield row
                line = header.line + reader.line_num + 1
        except csv.Error:
            raise Refused(
                f"Line {line} has a quotation mark that is not closed, or text after a closing one. "
                "Mend it, or save the file as CSV again."
            ) from None

    def rows(self) -> Iterator[Row]:
        """The rows, but for a spreadsheet's line of totals: the word, then nothing but numbers."""
        for row in self:
            self._context.line = row.line
            texts = [*row.cells.values(), *(text for _, text in row.others)]
            is_total = not _TOTALS.isdisjoint(texts) and sum(not _NUMBER.fullmatch(text) for text in texts) == 1
            if is_total and (len(texts) > 1 or not row("title")):
                self._context.warn("A row of totals is left out", f"line {row.line}", "row")
            elif not all(map(_RULE.fullmatch, texts)):
                yield row

    def texts(self, *fields: str) -> Iterator[str]:
        return (row.cells[field] for row in self for field in fields if field in row.cells)


def escape_formula(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
