"""A plain table with a row a todo: what people keep in spreadsheets, and Duebook's own CSV."""

import csv
import io
from datetime import datetime

from duebook.formats.pipeline.days import DateReader, day_if_midnight
from duebook.formats.pipeline.reading import Entry, Reading
from duebook.formats.pipeline.table import Table, as_text_cell, columns, from_text_cell
from duebook.formats.pipeline.values import join_tags, read_field, split_tags
from duebook.formats.pipeline.writing import Exporting

COLUMNS = columns(
    title="title|task|task name|task title|todo|subject|name|summary|item|content|what|action|activity|tasks|todos|"
    "text|titel|aufgabe|betreff|titre|tâche|objet|título|tarea|asunto|titolo|attività|tarefa|taak",
    list="list|list name|project|project name|folder|liste|projekt|projet|lista|proyecto|lijst",
    completed="completed|done|complete|is completed|is done|finished|checked|erledigt|terminé|fait|hecho",
    status="status|state|état|statut|estado",
    completed_on="completed on|completed at|completed date|date completed|completion date|done on|erledigt am",
    due="due|due date|due on|due at|date due|due by|date|when|fällig|fällig am|datum|échéance|fecha|vencimiento",
    time="time|due time|uhrzeit|heure|hora",
    timezone="timezone",
    deadline="deadline|frist|date limite",
    start="start|start date|starts|defer|defer date|beginn|début",
    priority="priority|prio|importance|priorität|priorité|prioridad",
    tags="tags|tag|labels|label|categories|category|kategorien|kategorie|étiquettes|etiquetas",
    notes="notes|note|description|details|comments|comment|notizen|notiz|beschreibung|notas",
    repeat="repeat|repeats|recurrence|recurring|rrule|wiederholung",
    repeat_from="repeat from",
    remind="remind|reminder",
    minutes="minutes|estimate|duration",
    assignee="assignee|assigned to",
    added="added|created|created at|created on|date created",
    id="id|task id",
    parent="parent|parent id|parent task",
)
_WRITTEN = (
    *("id", "title", "list", "completed", "completed_on", "due", "time", "timezone", "deadline", "start"),
    *("priority", "tags", "notes", "repeat", "repeat_from", "remind", "minutes", "parent", "assignee"),
)


def read(text: str, reading: Reading) -> None:
    table = Table(text, COLUMNS, "title (or task, or name)")
    dates = DateReader(reading, lambda: table.texts("due", "deadline", "start", "completed_on", "added"))
    states_done = table.header.known & {"completed", "status"}
    for row in table.rows(reading):
        cells = {field: from_text_cell(cell) for field, cell in row.cells.items()}
        title = cells.pop("title", "")
        entry = Entry(
            title=title,
            list_name=cells.pop("list", ""),
            key=cells.pop("id", None) or title,  # without ids, a parent is named by its title
            parent_key=cells.pop("parent", None),
            tags=split_tags(cells.pop("tags", "")),
            notes=[cells.pop("notes")] if "notes" in cells else [],
        )
        for field, cell in cells.items():
            read_field(entry, field, cell, reading, dates, row.line)
        if isinstance(entry.due, datetime) and entry.due.tzinfo is None:
            entry.due = day_if_midnight(entry.due, reading.zone)  # spreadsheets write a day as 00:00
        if entry.done_at and not states_done:
            entry.done = True
        row.keep_others(entry, reading)
        reading.add(entry)


def write(exporting: Exporting) -> str:
    out = io.StringIO()
    out.write("\ufeff")  # without it Excel reads UTF-8 as Windows-1252
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_WRITTEN)
    for todo, depth in exporting.todos():
        cells = exporting.fields(todo)
        cells["id"] = todo.id
        cells["title"] = todo.title
        cells["list"] = exporting.list_name(todo.list_id)
        cells["completed"] = "true" if todo.completed_at else "false"
        cells["tags"] = join_tags(todo.tags)
        cells["notes"] = todo.notes or ""
        cells["parent"] = todo.parent_id if todo.parent_id and depth else ""
        for field in ("title", "list", "tags", "notes", "assignee"):
            cells[field] = as_text_cell(cells.get(field, ""))
        writer.writerow([cells.get(field, "") for field in _WRITTEN])
    return out.getvalue()
