"""A plain table with a row a todo: what people keep in spreadsheets, and Duebook's own CSV."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import datetime, time

from duebook.domain.import_types import DUEBOOK_SOURCE
from duebook.formats.pipeline.column_mapping import described, with_mapping
from duebook.formats.pipeline.csv_table import (
    Row,
    Table,
    columns,
    escape_formula,
    header_key,
    top_rows,
    unescape_formula,
)
from duebook.formats.pipeline.date_parser import day_if_midnight
from duebook.formats.pipeline.export_context import ExportContext
from duebook.formats.pipeline.field_parser import DECLARED_FIELDS, join_tags, read_field, split_tags
from duebook.formats.pipeline.import_context import Entry, ImportContext

COLUMNS = columns(
    title="title|task|task name|task title|todo|subject|name|summary|item|content|what|action|activity|tasks|todos|"
    "text|titel|aufgabe|betreff|titre|tâche|objet|título|tarea|asunto|titolo|attività|tarefa|taak|"
    "my tasks|task description|action item|任务|任务名称|标题|事项|待办|名称|任務|標題|タスク|件名",
    list="list|list name|project|project name|folder|liste|projekt|projet|lista|proyecto|lijst|projects|清单|项目",
    section="section|section name|abschnitt|sección|分组",
    completed="completed|done|complete|is completed|is done|finished|checked|erledigt|terminé|fait|hecho|完成|已完成",
    percent="% complete|% done|percent complete",
    status="status|state|état|statut|estado|状态",
    completed_on="completed on|completed at|completed date|date completed|completion date|done on|erledigt am|"
    "done date|date done|completed time|finished on|finished at|date finished|closed on|closed at|完成时间|完成日期|"
    "closed at (utc)|date closed|closed date|resolved|resolution date",
    cancelled_on="canceled|cancelled|canceled at|cancelled at|cancelled on",
    due="due|due date|due on|due at|date due|due by|date|when|fällig|fällig am|datum|échéance|fecha|vencimiento|"
    "dates|截止日期|截止时间|日期",
    time="time|due time|uhrzeit|heure|hora",
    timezone="timezone",
    deadline="deadline|frist|date limite",
    start="start|start date|starts|defer|defer date|started|beginn|début|开始日期",
    priority="priority|prio|importance|priorität|priorité|prioridad|优先级",
    flagged="flagged|starred",
    tags="tags|tag|labels|label|categories|category|kategorien|kategorie|étiquettes|etiquetas|标签",
    notes="notes|note|description|notes / description|details|comments|comment|"
    "notizen|notiz|beschreibung|notas|备注|描述",
    comments="comment log",
    repeat="repeat|repeats|recurrence|recurring|rrule|wiederholung",
    repeat_from="repeat from",
    remind="remind|reminder",
    remind_at="remind at",
    streak="streak",
    if_missed="if missed",
    skip_dates="skip dates",
    notify="notify",
    rotate="rotate",
    minutes="minutes|duration",
    estimate="estimate",
    assignee="assignee|assigned to",
    added="added|created|created at|created on|date created|created time|created date|created at (utc)",
    id="id|task id|issue id",
    parent="parent|parent id|parent task|parent item|parent issue|parent task id|parent story id",
    blocked_by="blocked by|depends on|dependencies",
) | columns(**{name: name for name in DECLARED_FIELDS})
_WRITTEN = (
    *("id", "title", "list", "completed", "completed_on", "due", "time", "timezone", "deadline", "start"),
    *("priority", "tags", "notes", "repeat", "repeat_from", "remind", "minutes", "parent", "assignee"),
    *("section", "status", "blocked_by", "remind_at", "rotate", "streak", "comment_log"),
    *("if_missed", "skip_dates", "notify", *DECLARED_FIELDS),
)
_NUMBERS = {"completed", "flagged", "streak", "minutes", "remind", "priority", "percent"}

# Row numbers and the like are no lasting ids: two files would share them.
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_OWN_ID = re.compile("[a-z]{10}")
_TRACKER_HEADERS = {"url", "team", "sprint", "cycle", "iteration", "milestone", "epic", "issuekey"}
_NEXT_COMMENT = re.compile(r"\n(?! )")


def read(text: str, context: ImportContext) -> None:
    table = Table(text, with_mapping(COLUMNS, context.column_mapping), "title (or task, or name)", context)
    header = table.header
    examples = next((cells for line, cells in top_rows(text, header.delimiter) if line > header.line), [])
    context.columns |= described(header.cells, header.fields, examples)
    is_own = "repeat_from" in table.header.known
    is_trackers = not _TRACKER_HEADERS.isdisjoint(map(header_key, header.cells))
    for row in table.rows():
        if row.code("estimate").isdecimal() and not (is_trackers or "id" in header.known or row("minutes")):
            row.cells["minutes"] = row.cells.pop("estimate")
            context.warn("An estimate without a unit is read as minutes", row("title"))
        entry = context.add(entry_of(row, context))
        due = entry.due
        midnights_as_days(entry, context)
        entry.earlier_by_title = is_trackers or entry.due != due
        if entry.key and is_own and _OWN_ID.fullmatch(entry.key):
            entry.source_id = DUEBOOK_SOURCE + entry.key
        elif entry.key and _UUID.fullmatch(entry.key):
            entry.source_id = f"csv:{entry.key.lower()}"


def midnights_as_days(entry: Entry, context: ImportContext) -> None:
    """Trackers write a day as its midnight in UTC, which is the day before in America."""
    for field in ("start", "deadline") if entry.at else ("due", "start", "deadline"):
        if isinstance(moment := getattr(entry, field), datetime) and moment.tzinfo and moment.time() == time.min:
            setattr(entry, field, moment.date())
            context.warn("A date at midnight in the file's own zone is read as that day", entry.title, "date")


def entry_of(row: Row, context: ImportContext) -> Entry:
    cells = {field: unescape_formula(cell) for field, cell in row.cells.items()}
    cells |= {field: row.code(field) for field in cells.keys() & _NUMBERS}
    title = cells.pop("title", "")
    entry = Entry(
        title=title,
        list_name=cells.pop("list", ""),
        key=cells.pop("id", None),
        alias=title,
        parent_key=cells.pop("parent", None),
        tags=split_tags(cells.pop("tags", "")),
        notes=[notes] if (notes := cells.pop("notes", "")) else [],
    )
    for comment in filter(None, _NEXT_COMMENT.split(cells.pop("comments", ""))):
        read_field(entry, "comment", comment.replace("\n ", "\n"), context)
    for field, cell in cells.items():
        read_field(entry, field, cell, context)
    if isinstance(entry.due, datetime) and entry.due.tzinfo is None:
        entry.due = day_if_midnight(entry.due, context.zone)  # spreadsheets write a day as 00:00
    row.note_unknown_columns(entry, context)
    return entry


def write(context: ExportContext) -> Iterator[str]:
    out = io.StringIO()
    out.write("\ufeff")  # without it Excel reads UTF-8 as Windows-1252
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_WRITTEN)
    for todo, depth in context.todos():
        cells = context.fields(todo)
        cells["id"] = todo.id
        cells["title"] = todo.title
        cells["list"] = context.list_name(todo.list_id)
        cells["completed"] = "true" if todo.completed_at else "false"
        cells["status"] = "cancelled" if todo.cancelled else ""
        cells["section"] = todo.section or ""
        cells["tags"] = join_tags(todo.tags)
        cells["notes"] = todo.notes or ""
        cells["parent"] = todo.parent_id if todo.parent_id and depth else ""
        # A comment's further lines are indented, so none can pass for another comment.
        cells["comment_log"] = "\n".join(text.replace("\n", "\n ") for text in context.comment_texts(todo))
        writer.writerow([escape_formula(cells.get(field, "")) for field in _WRITTEN])
    yield out.getvalue()
