"""OmniFocus's CSV, of the whole database or of one perspective."""

from duebook.domain import limits
from duebook.domain.text import fold
from duebook.formats.apps import spreadsheet
from duebook.formats.pipeline.csv_table import Row, Table, columns
from duebook.formats.pipeline.date_parser import day_if_midnight
from duebook.formats.pipeline.field_parser import read_field
from duebook.formats.pipeline.import_context import Entry, ImportContext, truncate
from duebook.formats.pipeline.list_notes import note_project

COLUMNS = columns(
    id="task id",
    kind="type",
    title="name",
    status="status",
    list="project",
    context="context",
    start="start date|defer date",
    scheduled="planned date",
    due="due date",
    completed_on="completion date",
    minutes="duration",
    flagged="flagged",
    notes="notes",
    tags="tags",
)
SIGNATURES = ({"id", "kind", "flagged"}, {"id", "kind", "context"})

# What a project's status means for the actions in it. "active" is also that of one which has been completed.
_IDLE, _ON_HOLD = {"", "active", "available", "next", "blocked"}, {"inactive", "on hold"}


def read(text: str, context: ImportContext) -> None:
    table = Table(text, COLUMNS, "Name", context)
    # `Task ID` is the row's place in the outline, such as 1.2.1, so it tells the parent and is no lasting id.
    actions: dict[str | None, Entry] = {}
    folders: dict[str | None, str] = {}
    projects: dict[str, Entry] = {}
    for row in table.rows():
        kind, outer_id = row("kind").lower(), row("id").rpartition(".")[0] or None
        if not row("title") and row.cells.keys() <= {"id", "kind"}:
            context.warn("The headings of a perspective are left out", row("kind"), "row")
        elif kind in ("context", "tag"):
            context.warn("The list of tags is left out", row("title"), "row")
        elif kind == "folder":
            path = " / ".join(filter(None, (folders.get(outer_id), row("title"))))
            folders[row("id")] = truncate(path, limits.NAME_CHARACTERS)
        elif kind == "project":
            context.add_list(row("title")).folder = folders.get(outer_id)
            projects[row("title")] = project = _entry(row, context)
            project.notes += ["Flagged"] if project.priority else []
            project.notes += (
                [f"Tags: {tags}"] if (tags := ", ".join(filter(None, map(str.strip, project.tags)))) else []
            )
            note_project(project, row("title"), "", context)
        else:
            entry = actions[row("id")] = context.add(_entry(row, context))
            if above := actions.get(outer_id):
                entry.parent_key = above.key
            elif project_row := projects.get(row("list")):
                entry.someday = entry.someday or project_row.someday
                entry.close_with(project_row)


def _entry(row: Row, context: ImportContext) -> Entry:
    status = fold(row("status"))
    handled = {"kind", "context", "scheduled", *(["status"] if status in _IDLE | _ON_HOLD else [])}
    cells = {field: cell.strip() for field, cell in row.cells.items() if field not in handled}
    entry = spreadsheet.entry_of(row._replace(cells={"tags": row("context")} | cells), context)
    entry.closes_subtasks, entry.someday = True, entry.someday or status in _ON_HOLD
    read_field(entry, "scheduled", row("scheduled"), context)
    entry.due = entry.due and day_if_midnight(entry.due, context.zone)
    return entry
