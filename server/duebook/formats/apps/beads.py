"""The `issues.jsonl` of the beads issue tracker, as `bd export` writes it."""

from collections import Counter
from typing import Any

from msgspec import Struct

from duebook.domain.dates import UTC_ZONE
from duebook.domain.todo import Priority
from duebook.formats.apps.spreadsheet import midnights_as_days
from duebook.formats.pipeline.date_parser import day_if_midnight, day_of, parse_iso, read_iso
from duebook.formats.pipeline.field_parser import read_assignee, read_priority
from duebook.formats.pipeline.import_context import Entry, ImportContext, ParsedComment
from duebook.formats.pipeline.json_decoding import as_array, as_text, decode, note_unknown_keys

_WHAT = "a beads export"
_PRIORITIES: dict[str, Priority | None] = {"0": "high", "1": "high", "2": "medium", "3": "low", "4": "low"}
_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
_PLAIN = ("task", "open", "closed", "deferred")  # other types and statuses become tags
_IGNORED_METADATA = {
    *("_type", "content_hash", "created_by", "owner", "updated_at", "started_at", "closed_by_session", "source_repo"),
    *("compaction_level", "compacted_at", "compacted_at_commit", "original_size", "no_history"),
    *("dependency_count", "dependent_count", "comment_count", "parent"),
}


class _Dependency(Struct):
    depends_on_id: str
    type: str = "blocks"


class _Comment(Struct):
    text: str = ""
    author: str = ""
    created_at: str = ""


class _Issue(Struct):
    id: str
    title: str
    description: str = ""
    design: str = ""
    acceptance_criteria: str = ""
    notes: str = ""
    status: str = "open"
    priority: int | None = None
    issue_type: str = "task"
    assignee: str = ""
    estimated_minutes: int | None = None
    labels: list[str] = []
    dependencies: list[_Dependency] = []
    comments: list[_Comment] = []
    created_at: str = ""
    closed_at: str = ""
    close_reason: str = ""
    due_at: str = ""
    defer_until: str = ""
    ephemeral: bool = False
    is_template: bool = False
    pinned: bool = False


_KNOWN = {*_Issue.__struct_fields__, *_IGNORED_METADATA}


def read(text: str, context: ImportContext) -> None:
    records = decode(as_array(text), list[dict[str, Any]], _WHAT)
    issues: dict[str, tuple[_Issue, dict[str, Any]]] = {}
    for number, record in enumerate(records, 1):
        if record.get("_type", "issue") == "issue":
            given = {name: value for name, value in record.items() if value is not None}
            issue = decode(as_text(given), _Issue, f"{_WHAT}, at record {number:,}")
            if issue.id in issues:  # merging two branches can leave both
                context.warn("Of several lines with one id, the last is taken", issue.id, "line")
            issues[issue.id] = issue, record
    # An id is the project's prefix, a hyphen and a hash. The steps of a workflow have "wisp" or "mol" between.
    prefixes = Counter(each.rpartition("-")[0].removesuffix("-wisp").removesuffix("-mol") for each in issues)
    project = max(prefixes, key=prefixes.__getitem__, default="")
    for issue, record in issues.values():
        if issue.status == "tombstone":
            context.skip_deleted(issue.title)
        elif issue.ephemeral or issue.is_template:
            context.warn("Templates and ephemeral issues are left out", issue.title, "issue")
        else:
            entry = context.add(_entry(issue, context))
            entry.list_name = project
            _read_dependencies(entry, issue, context)
            note_unknown_keys(entry, record, _KNOWN, context)
            entry.notes.append(f"Id: {issue.id}")  # other issues and commits refer to it by that
    for record in records:
        if record.get("_type") == "memory" and "value" in record:
            context.add_list_note(project, f"{as_text(record.get('key', 'Memory'))}: {as_text(record['value'])}")
        elif record.get("_type", "issue") != "issue":
            context.warn("Records that are neither issues nor memories are left out", as_text(record), "record")


def _entry(issue: _Issue, context: ImportContext) -> Entry:
    parts = {"Design": issue.design, "Acceptance criteria": issue.acceptance_criteria, "Notes": issue.notes}
    texts = [issue.description, *(f"## {name}\n{text}" for name, text in parts.items() if text)]
    entry = Entry(
        title=issue.title,
        key=issue.id,
        notes=[f"{text.strip()}\n" for text in texts if text.strip()],
        tags=[*issue.labels, *["pinned"] * issue.pinned],
        comments=[ParsedComment(each.text, parse_iso(each.created_at), each.author) for each in issue.comments],
        minutes=issue.estimated_minutes,
        done=issue.status == "closed",
        explicitly_open=issue.status != "closed",
        done_at=parse_iso(issue.closed_at),
        added_at=parse_iso(issue.created_at),
    )
    entry.tags += [each for each in (issue.issue_type, issue.status) if each not in _PLAIN]
    # Older versions count from 1, so two projects can have an id in common.
    entry.source_id = f"beads:{issue.id} {entry.added_at and day_of(entry.added_at, UTC_ZONE)}"
    if issue.close_reason not in ("", "Closed"):
        entry.comments.append(ParsedComment(f"Closed: {issue.close_reason}", entry.done_at))
    if issue.priority is not None:
        read_priority(entry, str(issue.priority), _PRIORITIES, context)
    if issue.assignee:
        read_assignee(entry, issue.assignee, context)
    due, start = read_iso(entry, "Due", issue.due_at, context), read_iso(entry, "Deferred", issue.defer_until, context)
    entry.due, entry.start = (moment and day_if_midnight(moment, context.zone) for moment in (due, start))
    midnights_as_days(entry, context)
    entry.someday = issue.status == "deferred" and not entry.start
    return entry


def _read_dependencies(entry: Entry, issue: _Issue, context: ImportContext) -> None:
    for each in issue.dependencies:
        if each.type == "parent-child" and not entry.parent_key:
            entry.parent_key = each.depends_on_id
        elif each.type != "blocks":
            context.add_note(entry, f"Link ({each.type})", each.depends_on_id)
        if each.type in _BLOCKING:
            entry.blocked_by.append(each.depends_on_id)
