"""OmniFocus's CSV, of the whole database or of one perspective."""

from duebook.domain.text import fold
from duebook.formats.pipeline.csv_table import Row, Table, columns
from duebook.formats.pipeline.date_parser import DateReader, day_if_midnight
from duebook.formats.pipeline.field_parser import read_field
from duebook.formats.pipeline.import_context import Entry, ImportContext

COLUMNS = columns(
    number="task id",
    kind="type",
    title="name",
    status="status",
    list="project",
    context="context",
    start="start date|defer date",
    planned="planned date",
    due="due date",
    completed_on="completion date",
    minutes="duration",
    flagged="flagged",
    notes="notes",
    tags="tags",
)
SIGNATURES = ({"number", "kind", "flagged"}, {"number", "kind", "context"})

_DATES = ("start", "due", "completed_on")
# What a project's status means for the actions in it. "active" is also that of one which has been completed.
_IDLE, _ON_HOLD = {"", "active", "available", "next", "blocked"}, {"inactive", "on hold"}


def read(text: str, context: ImportContext) -> None:
    table = Table(text, COLUMNS, "Name")
    dates = DateReader(context, lambda: table.texts(*_DATES, "planned"))
    # `Task ID` is the row's place in the outline, such as 1.2.1, so it tells the parent and is no lasting id.
    actions: dict[str, Entry] = {}
    projects: dict[str, Entry] = {}
    for row in table.rows(context):
        kind = row("kind").lower()
        if not row("title") and row.cells.keys() <= {"number", "kind"}:
            context.warn("The headings of a perspective are left out", row("kind"), "row")
        elif kind in ("folder", "context", "tag"):
            context.warn("Folders and the list of tags are left out", row("title"), "row")
        elif kind == "project":
            context.add_list(row("title"))
            projects[row("title")] = project = _entry(row, context, dates)
            if project.due or project.start or project.notes or project.priority or any(project.tags):
                context.warn("A project's own dates, notes, flag and tags are left out", project.title, "project")
        else:
            entry = actions[row("number")] = context.add(_entry(row, context, dates))
            entry.key, entry.list_name = row("number") or None, row("list")
            if "." in row("number") and (above := actions.get(row("number").rpartition(".")[0])):
                entry.parent_key = above.key
            elif project_row := projects.get(row("list")):
                _follow_project(entry, project_row)


def _entry(row: Row, context: ImportContext, dates: DateReader) -> Entry:
    entry = Entry(title=row("title"), closes_subtasks=True, tags=(row("tags") or row("context")).split(","))
    if row("notes"):
        entry.notes.append(row("notes").strip())
    for field in (*_DATES, "minutes"):
        if row(field):
            read_field(entry, field, row(field), context, dates, row.line)
    if row("flagged"):
        read_field(entry, "flagged", row.code("flagged"), context, dates, row.line)
    if fold(row("status")) in _ON_HOLD:
        entry.someday = True
    elif fold(row("status")) not in _IDLE:
        read_field(entry, "status", row("status"), context, dates, row.line)
    if (planned := dates.read(entry, "Planned", row("planned"), row.line)) and not entry.plan_for(planned):
        context.add_note(entry, "Planned", row("planned"))
    entry.due = entry.due and day_if_midnight(entry.due, context.zone)
    row.note_unknown_columns(entry, context)
    return entry


def _follow_project(entry: Entry, project: Entry) -> None:
    entry.someday = entry.someday or project.someday
    if project.is_closed and not entry.is_closed:
        entry.done, entry.cancelled, entry.done_at = True, project.cancelled, project.done_at
