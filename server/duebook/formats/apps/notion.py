"""A Notion database's CSV, alone or in the ZIP of a "Markdown & CSV" export."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from duebook.formats.apps import spreadsheet
from duebook.formats.pipeline.csv_table import Table, columns, find_header, header_key, ignored
from duebook.formats.pipeline.import_context import Entry, ImportContext, lines_of

# They are the other sides of "Parent" and "Blocked by".
COLUMNS = spreadsheet.COLUMNS | columns(
    **ignored("sub-tasks", "sub-item", "is blocking", "blocking", "last edited time")
)
# A related page is its title, then its address or its path in brackets.
LINK = re.compile(r"\s\((?=https://[\w.]*notion\.(?:so|com|site)/|\S*%20)(?=\S*[0-9a-f]{32})\S*\)(?:, )?")
FILE_ID = re.compile(r" ([0-9a-f]{32})(_all)?$")

_PROJECT_TITLES = {"project", "projectname"}
_PROPERTY = re.compile(r"[^:\n]{1,100}: ")


def known_columns(text: str) -> dict[str, str]:
    """The first column is the title, whatever it is called, unless one has a usual name for that."""
    if find_header(text, COLUMNS):
        return COLUMNS
    return COLUMNS | {header_key(next(lines_of(text)).partition(",")[0].strip('"\n')): "title"}


def holds_todos(text: str) -> bool:
    """Of the databases in a whole workspace, those with a state or a due, but for the list of projects."""
    header = find_header(text, known_columns(text))
    return bool(
        header and header.known & {"status", "completed", "due"} and header_key(header.cells[0]) not in _PROJECT_TITLES
    )


def read(text: str, context: ImportContext) -> None:
    table = Table(text, known_columns(text), "name", context)
    database = FILE_ID.sub("", context.file_stem) if FILE_ID.search(context.file_stem) else ""
    context.stand_in_lists.add(database)
    for row in table.rows():
        project, *others = _titles(row.cells.pop("list", "")) or [database]
        blockers = _titles(row.cells.pop("blocked_by", ""))
        for field in row.cells.keys() & {"parent", "section", "tags", "assignee"}:
            row.cells[field] = ", ".join(_titles(row(field)))
        row.others[:] = [(label, ", ".join(_titles(cell))) for label, cell in row.others]
        entry = context.add(spreadsheet.entry_of(row, context))
        entry.list_name, entry.blocked_by = project, blockers
        entry.tags += others


def _titles(cell: str) -> list[str]:
    return [title for title in map(str.strip, LINK.split(cell)) if title]


def pages_folders(database_path: str) -> set[str]:
    """Where a database's rows have their pages. Newer exports leave the id out of a folder's name."""
    path = PurePosixPath(database_path)
    return {str(path.with_name(name)) for name in (path.stem.removesuffix("_all"), FILE_ID.sub("", path.stem) or "-")}


def title_and_body(page: str) -> tuple[str, str]:
    """The body is what is written below its properties."""
    title, _, rest = page.partition("\n")
    properties, _, below = rest.strip().partition("\n\n")
    return unquote(title.removeprefix("# ").strip()), (below if _PROPERTY.match(properties) else rest).strip()


def read_page(entries: dict[str, list[Entry]], path: str, text: str) -> bool:
    """A row's page gives its id and its notes. False if no row is left for it."""
    title, body = title_and_body(text)
    namesakes = entries.get(title)
    if not namesakes:
        return False
    entry = namesakes.pop(0)
    if page_id := FILE_ID.search(PurePosixPath(path).stem):
        entry.source_id = f"notion:{page_id[1]}"
    if body:
        entry.notes.insert(0, body)
    return True
