"""Asana's CSV export of a project or a search."""

from duebook.formats.apps import spreadsheet
from duebook.formats.pipeline.csv_table import Table, columns, ignored
from duebook.formats.pipeline.import_context import ImportContext

COLUMNS = (
    columns(
        title="name",
        list="projects",
        section="section/column|column",
        blocked_by="blocked by (dependencies)",
        modified="last modified",
        # It is the other side of "Blocked By".
        **ignored("blocking (dependencies)"),
    )
    | spreadsheet.COLUMNS
)
SIGNATURES = ({"id", "modified", "completed_on", "added", "list"},)

_NO_SECTION = {"untitled section", "(no section)", "(no column)"}
_SHORTEST_ID = 9


def read(text: str, context: ImportContext) -> None:
    table = Table(text, COLUMNS, "Name", context)
    for row in table.rows():
        row.cells.pop("modified", None)
        project, *others = map(str.strip, row.cells.pop("list", "").split(","))
        entry = context.add(spreadsheet.entry_of(row, context))
        entry.list_name = project
        entry.tags += others
        if entry.section and entry.section.lower() in _NO_SECTION:
            entry.section = None
        # A spreadsheet that saved the file may have rounded the ids, such as to 1.21143E+15 or 1211430000000000.
        if entry.key and entry.key.isdecimal() and len(entry.key) >= _SHORTEST_ID and not entry.key.endswith("000000"):
            entry.source_id = f"asana:{entry.key}"
